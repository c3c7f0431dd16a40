import Graphics
import Model
import Settings
import System

// While there is a checklist, it takes the place of the message below the horizon.
extension Layout {
  private static let listWidth = 300.0
  /// With room for fewer lines than this, the rows stand as close as lines of text.
  private static let fewestRoomyLines = 4
  /// A line of words is shown below the list only if that leaves it this many lines.
  private static let fewestLinesBesideWords = 2

  var usualListWidth: Int { stage.pixels(Layout.listWidth) }

  /// Returns the list in `room`, and below it the message, or else what the one active row is
  /// doing.
  func checklist(in room: Rect, message: String) -> Block {
    let font = fonts.step
    func pitch(_ ems: Double) -> Int { max(1, Int(nearest: Double(font.size) * ems)) }
    let rowCount = content.tasks.wholeCount
    let messageHeight = message.isEmpty ? 0 : fonts.details.lineHeight
    let isOfTasks =
      rowCount <= StepList.mostTasks && !stage.isOneBit && !fit.has(.tightRows)
      && rowCount * pitch(StepList.taskPitch) + messageHeight <= room.height

    let speaker = message.isEmpty && !isOfTasks ? content.soleActiveRow : nil
    let hasWords = !message.isEmpty || speaker?.hasActivity == true
    let isRoomy = room.height >= Layout.fewestRoomyLines * pitch(StepList.usualPitch)
    let stepPitch =
      isRoomy
      ? pitch(fit.has(.tightRows) ? StepList.tightPitch : StepList.usualPitch) : font.lineHeight
    let linesBesideWords = (room.height - fonts.details.lineHeight) / stepPitch
    let hasRoomForWords = linesBesideWords >= min(rowCount, Layout.fewestLinesBesideWords)
    // A list that has made the screen grow keeps room for the words, which come and go.
    let keptHeight = hasRoomForWords && (fit.grows || hasWords) ? fonts.details.lineHeight : 0

    var list = StepList(
      layout: self, font: font, width: room.width,
      pitch: isOfTasks ? pitch(StepList.taskPitch) : stepPitch, isOfTasks: isOfTasks)
    list.wraps = fit.grows && !fit.has(.oneLineRows)
    var block = list.block(within: room.height - keptHeight)
    let listHeight = block.size.height
    if hasRoomForWords, let speaker, speaker.hasActivity {
      let blank = Blank(
        row: speaker.id, filling: .activity(fonts.details, .start), color: palette.soft)
      block.add(Block(.message, blank, width: room.width, font: fonts.details), y: listHeight)
    } else if hasRoomForWords {
      // A script's own message may wrap into the room that is left.
      let left = min(room.height, stage.screen.height * 4) - listHeight
      let lines = min(settings.message.lines ?? .max, max(1, left / fonts.details.lineHeight))
      var text = text(
        .message, message, fonts.details, palette.soft, width: room.width, lines: lines)
      text.hasLoss = text.hasLoss && settings.message.lines == nil
      block.add(text, y: listHeight)
    }
    if fit.grows { block.add(Block(height: keptHeight), y: listHeight) }
    if stage.isTiny && content.isAtWork { block.hasLoss = false }
    return block.moved(x: room.x, y: room.y)
  }
}
