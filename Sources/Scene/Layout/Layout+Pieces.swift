import Graphics
import Model
import Settings
import System

// These are the small blocks that larger ones are made of.
extension Layout {
  var palette: Palette { stage.palette }
  var words: Words { stage.settings.words }

  /// Converts a length in points, or takes another in pixels on a tiny screen.
  func pixels(_ points: Double, tiny: Int) -> Int { stage.isTiny ? tiny : stage.pixels(points) }

  /// Returns words on as many lines of `width` as they need, or on at most `lines`.
  func text(
    _ role: Part.Role, _ words: String, _ font: Font, _ color: Color, width: Int = .max,
    lines: Int? = nil, alignment: TextBlock.Alignment? = nil
  ) -> Block {
    guard !words.isEmpty else { return Block() }
    // A short text is the same in any width, and so is set only once.
    var text =
      words.utf8.count < 100 && !words.contains(text: "\n") ? typesetter.set(words, font) : nil
    if text?.size.width ?? 0 > width { text = nil }
    let set =
      text
      ?? typesetter.set(
        words, font, width: max(1, width), lines: lines, alignment: alignment ?? startAlignment)
    return Block(essential: Part(role, set, color, x: 0, y: 0))
  }

  /// Returns one block for each line of a text, so that a page may end after any of them.
  func lines(_ role: Part.Role, _ words: String, _ font: Font, _ color: Color, width: Int)
    -> [Block]
  {
    words.fields(separatedBy: "\n").flatMap { typesetter.wrap($0, font, width: width) }.map {
      text(role, $0, font, color)
    }
  }

  func square(_ role: Part.Role, _ kind: Part.Kind, side: Int) -> Block {
    Block([Part(role, kind, frame: Rect(Size(side, side)))])
  }

  var ruleThickness: Int { max(1, stage.pixels(0.6)) }

  func rule(width: Int? = nil, height: Int? = nil) -> Block {
    let size = Size(width ?? ruleThickness, height ?? ruleThickness)
    return Block([Part(.tray, .fill(palette.track), frame: Rect(size))])
  }

  /// Returns the logo, fitted into a height in points, or nothing if there is none.
  func logo(height points: Double, width: Int) -> Block {
    guard let natural = stage.logo?.size, !stage.isTiny, !fit.has(.noLogo) else { return Block() }
    let size = natural.scaled(by: natural.scale(toFit: Size(width, stage.pixels(points))))
    return Block([Part(.logo, .logo, frame: Rect(size))])
  }

  /// Stacks `blocks`. If they are higher than `room`, this returns the page whose turn it is.
  func paged(_ blocks: [Block], room: Int, _ position: Block.Position = .start) -> Block {
    let heights = blocks.map { $0.size.height }
    guard heights.reduce(0, +) > room else { return .column(blocks, position) }
    // The page's number is worth a line only where that leaves most of the room.
    let counterHeight = fonts.log.lineHeight
    let hasCounter = room >= 5 * counterHeight && heights.allSatisfy { $0 <= room - counterHeight }
    let pageRoom = room - (hasCounter ? counterHeight : 0)
    let all = pages(ofHeights: heights, room: pageRoom)
    let number = content.page % all.count
    let width = blocks.map { $0.size.width }.max() ?? 0
    var page = Block(width: width, height: room)
    page.add(Block.column(Array(blocks[all[number]]), position).boxed(width: width, position))
    if hasCounter {
      let counter = text(
        .details, words.describe(page: number, of: all.count), fonts.log, palette.soft,
        width: width, lines: 1)
      page.add(counter.boxed(width: width), y: pageRoom)
    }
    page.turnsPages = all.count > 1
    return page
  }
}
