import Graphics
import Model
import System

// These are the texts that go with a question, which are paged and never cut, and the rail that
// serves all that pages. Lengths are in points.
extension PromptLayout {
  private static let mostPlainLines = 3
  private static let readerWidth = 508.0
  private static let readerPadding = 20.0
  private static let railButton = 40.0
  private static let gapBesideRail = 12.0
  private static let messagePadding = 16.0
  private static let codeSize = 28.0
  private static let longestCode = 12

  // MARK: The detail

  /// Returns a short detail as plain lines, and a longer one in the reader. If it `standsAlone`, the
  /// answers have a page of their own after it, and the block is empty there.
  func detailBlock(_ detail: String, _ font: Font, room: Int, standsAlone: Bool = false) -> Block {
    guard !detail.isEmpty else { return Block() }
    if detail.utf8.count <= Limits.textBytes && !detail.contains(text: "\t") && !standsAlone {
      let plain = layout.text(
        .details, detail, font, palette.soft, width: column.width, alignment: layout.alignment)
      if plain.size.height <= min(room, PromptLayout.mostPlainLines * font.lineHeight) {
        return plain
      }
    }
    // A reader with little room does without its card.
    let hasCard = !isTiny && room >= 4 * font.lineHeight
    let padding =
      hasCard
      ? Size(
        stage.pixels(isSmall ? 10 : PromptLayout.readerPadding), stage.pixels(isSmall ? 6 : 14))
      : Size(0, 0)
    let textRoom = room - 2 * padding.height
    var width = min(widest, isTiny ? .max : stage.pixels(PromptLayout.readerWidth))
    let reading = Reading(detail, font, layout)
    // A table may make the reader wider.
    width = min(widest, max(width, reading.widthOfTables + 2 * padding.width))
    var lines =
      detail.utf8.count > 4 * Limits.textBytes
      ? [] : reading.lines(width: width - 2 * padding.width)
    func heights() -> [Int] { lines.map { $0.gap + font.lineHeight } }
    let isPaged = standsAlone || lines.isEmpty || heights().reduce(0, +) > textRoom
    if isPaged {
      width = min(width, widest - railWidth)
      lines = reading.lines(width: width - 2 * padding.width)
    }
    // A text that is far too long is only being measured.
    guard room < Layout.boundless || !isPaged else {
      return Block(width: width, height: 2 * stage.screen.height)
    }

    let all = pages(ofHeights: heights(), room: min(textRoom, stage.screen.height))
    let number = min(prompt.page, all.count - 1)
    var text = Block()
    for line in lines[all[number]] {
      let top = text.isEmpty ? 0 : text.size.height + line.gap
      for cell in line.cells {
        text.add(layout.text(.details, cell.text, font, palette.text), x: cell.x, y: top)
      }
    }
    var card = Block(
      width: width,
      height: isPaged ? max(room, text.size.height) : heights().reduce(2 * padding.height, +))
    card.add(text, x: padding.width, y: padding.height)
    if hasCard { card = card.backed(by: cardGround) }
    let count = all.count + (standsAlone ? 1 : 0)
    if standsAlone && prompt.page >= all.count { card = Block() }
    card.detailPages = count
    guard count > 1 && !card.isEmpty else { return card }
    let rail = rail(
      height: card.size.height, shown: number..<number + 1, of: count,
      back: .page(max(0, number - 1)), forward: .page(number + 1))
    return .row([card, rail])
  }

  // MARK: The rail

  private var railButtonSide: Int {
    max(finger, pixels(isSmall ? 28 : PromptLayout.railButton, tiny: 2))
  }
  /// This includes the gap before the rail.
  var railWidth: Int { railButtonSide + pixels(PromptLayout.gapBesideRail, tiny: 1) }

  /// Returns two buttons, and between them a thumb for the `shown` ones of `count` things.
  func rail(height: Int, shown: Range<Int>, of count: Int, back: Press, forward: Press) -> Block {
    let side = railButtonSide
    let buttonHeight = isTiny ? 0 : min(side, height / 2 - 1)
    var rail = Block(width: side, height: height)
    for (sign, press, top, isLive) in [
      (Mark.up, back, 0, shown.lowerBound > 0),
      (.down, forward, height - buttonHeight, shown.upperBound < count),
    ] where buttonHeight > 0 {
      let frame = Rect(Size(side, buttonHeight), y: top)
      let isHeld = isLive && prompt.held == press
      rail.parts += [
        Part(
          .prompt,
          .box(isHeld ? palette.text : isLive ? palette.track : palette.surface, radius: radius),
          frame: frame),
        mark(
          sign, isHeld ? palette.scrim : isLive ? palette.text : palette.edge,
          side: min(buttonHeight, side * 3 / 5), in: frame),
      ]
      if isLive { rail.touchable.append((press, frame)) }
    }
    let margin = buttonHeight + pixels(8, tiny: 0)
    let track = Rect(rail.size).centering(Size(pixels(4, tiny: 2), max(0, height - 2 * margin)))
    let length = max(track.width, track.height * shown.count / count)
    let top = track.y + (track.height - length) * shown.lowerBound / max(1, count - shown.count)
    rail.parts += [
      Part(.prompt, .box(palette.track, radius: track.width / 2), frame: track),
      Part(
        .prompt, .box(palette.soft, radius: track.width / 2), frame: track.rows(top, top + length)),
    ]
    return rail.boxed(width: railWidth, .end)
  }

  // MARK: The caller's message

  /// A short line of capitals, digits and dashes is a code that someone has to read out or compare.
  private func isCode(_ line: String) -> Bool {
    line.utf8.count <= PromptLayout.longestCode && line.utf8.contains { $0 > UInt8(ascii: "-") }
      && line.utf8.allSatisfy("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789- ".utf8.contains)
  }

  /// Returns the message as plain lines, or in a card of `cardWidth`. Time turns its pages.
  func message(_ words: String, cardWidth: Int?, room: Int) -> Block {
    let padding = cardWidth == nil ? 0 : stage.pixels(PromptLayout.messagePadding)
    let width = cardWidth.map { $0 - 2 * padding } ?? column.width
    let paragraphs = words.fields(separatedBy: "\n")
    let color = paragraphs.contains(where: isCode) || cardWidth == nil ? palette.soft : palette.text
    let codeFonts = [PromptLayout.codeSize, 24, 20].dropFirst(isSmall ? 2 : 0).map {
      layout.fonts.bold(pixels($0, tiny: 10))
    }
    let lines = paragraphs.flatMap { paragraph in
      let code = codeFonts.first {
        isCode(paragraph) && $0.width(of: paragraph) <= width
          && $0.lineHeight <= room - 3 * padding / 2
      }
      return code.map { [layout.text(.message, paragraph, $0, palette.text)] }
        ?? layout.lines(.message, paragraph, layout.fonts.details, color, width: width)
    }
    guard let cardWidth, !lines.isEmpty else {
      return room < layout.fonts.details.lineHeight
        ? Block() : layout.paged(lines, room: room, position)
    }
    let text = layout.paged(lines, room: room - 3 * padding / 2)
    return text.boxed(width: width, .start).boxed(
      width: cardWidth, height: text.size.height + 3 * padding / 2
    ).backed(by: cardGround)
  }
}
