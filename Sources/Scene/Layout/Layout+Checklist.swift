import Graphics
import Model
import Settings

// While there is a checklist, it takes the place of the message below the horizon.
extension Layout {
  private static let listWidth = 300.0
  /// The list has at most this many lines, or the second number on a tall screen.
  private static let mostLines = 5
  private static let mostLinesIfTall = 12
  /// With room for fewer lines than this, the rows stand as close as lines of text.
  private static let fewestRoomyLines = 4
  /// A line of words is shown below the list only if that leaves it this many lines.
  private static let fewestLinesBesideWords = 2

  var usualListWidth: Int { stage.pixels(Layout.listWidth) }

  /// Returns the list in `room`, and below it the message, or else what the one active row is
  /// doing.
  func checklistParts(in room: Rect, message: String) -> [Part] {
    let font = fonts.step
    func pitch(_ ems: Double) -> Int { max(1, Int(nearest: Double(font.size) * ems)) }
    let rowCount = content.tasks.rows.count
    let messageHeight = message.isEmpty ? 0 : fonts.details.lineHeight
    let isOfTasks =
      rowCount <= StepList.mostTasks && !stage.isOneBit
      && rowCount * pitch(StepList.taskPitch) + messageHeight <= room.height

    var words = message
    if words.isEmpty && !isOfTasks, let row = content.soleActiveRow {
      words = content.activity(of: row, settings.words)
    }
    let isRoomy = room.height >= Layout.fewestRoomyLines * pitch(StepList.usualPitch)
    let stepPitch = isRoomy ? pitch(StepList.usualPitch) : font.lineHeight
    let linesBesideWords = (room.height - fonts.details.lineHeight) / stepPitch
    if linesBesideWords < min(rowCount, Layout.fewestLinesBesideWords) { words = "" }
    let fittingLines = words.isEmpty ? room.height / stepPitch : linesBesideWords
    let mostLines = proportions.kind == .tall ? Layout.mostLinesIfTall : Layout.mostLines

    let list = StepList(
      layout: self, font: font, width: room.width,
      pitch: isOfTasks ? pitch(StepList.taskPitch) : stepPitch,
      isOfTasks: isOfTasks)
    let block = list.block(lineCount: isOfTasks ? rowCount : max(1, min(mostLines, fittingLines)))
    let text = typesetter.set(words, fonts.details, width: room.width)
    return block.placed(x: room.x, y: room.y)
      + [Part(.message, text, stage.palette.soft, x: room.x, y: room.y + block.size.height)]
  }
}
