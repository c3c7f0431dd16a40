import Graphics
import Model
import System

// These are the texts that go with a question, which are paged and never cut, and the rail that
// serves all that pages. Lengths are in points.
extension PromptLayout {
  private static let mostPlainLines = 3
  private static let readerWidth = 508.0
  private static let readerPadding = 20.0
  private static let gapBetweenColumns = 24.0
  private static let railButton = 40.0
  private static let gapBesideRail = 12.0
  private static let messagePadding = 16.0
  private static let codeSize = 28.0
  private static let longestCode = 12

  /// One line of the reader: its texts, each with its distance from the start.
  private struct Line {
    var cells: [(text: String, x: Int)]
    /// The gap above it.
    var gap = 0
  }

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
    var lines =
      detail.utf8.count > 4 * Limits.textBytes
      ? [] : self.lines(of: detail, font, width: width - 2 * padding.width)
    func heights() -> [Int] { lines.map { $0.gap + font.lineHeight } }
    let isPaged = standsAlone || lines.isEmpty || heights().reduce(0, +) > textRoom
    if isPaged {
      width = min(width, widest - railWidth)
      lines = self.lines(of: detail, font, width: width - 2 * padding.width)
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

  /// Breaks a text into lines. The tabs of paragraphs that follow each other make a table.
  private func lines(of detail: String, _ font: Font, width: Int) -> [Line] {
    let paragraphs = Array(detail.utf8).split(
      separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false
    ).map { paragraph in
      paragraph.split(separator: UInt8(ascii: "\t"), omittingEmptySubsequences: false).map {
        String(bytes: $0).trimmed
      }
    }
    var lines: [Line] = []
    var rest = paragraphs[...]
    var gap = 0
    while let first = rest.first {
      let table = rest.prefix { $0.count > 1 }
      let rows = table.isEmpty ? rest.prefix(1) : table
      rest = rest.dropFirst(rows.count)
      let starts = table.isEmpty ? nil : columnStarts(of: table, font, width: width)
      var new: [Line] = rows.flatMap { cells -> [Line] in
        // Only the last column wraps. A table that is too wide for that is running text.
        let start = starts?[cells.count - 1] ?? 0
        let last =
          starts == nil
          ? cells.filter { !$0.isEmpty }.joined(separator: "  ") : cells[cells.count - 1]
        var wrapped = layout.typesetter.wrap(last, font, width: width - start).map {
          Line(cells: [($0, start)])
        }
        guard let starts else { return wrapped }
        if wrapped.isEmpty { wrapped = [Line(cells: [])] }
        wrapped[0].cells += zip(cells.dropLast(), starts).map { ($0, $1) }
        return wrapped
      }.filter { $0.cells.contains { !$0.text.isEmpty } }
      // An empty line, a table and a paragraph of several lines are set off by a gap.
      let isSetOff = new.count != 1 || first.count > 1
      if !new.isEmpty && !lines.isEmpty { new[0].gap = isSetOff ? font.lineHeight / 3 : gap }
      gap = isSetOff ? font.lineHeight / 3 : 0
      lines += new
    }
    return lines
  }

  /// Returns where each column starts, or nil if that leaves the last too little of `width`.
  private func columnStarts(of table: ArraySlice<[String]>, _ font: Font, width: Int) -> [Int]? {
    var starts = [0]
    var start = 0
    for column in 0..<(table.map { $0.count }.max() ?? 1) - 1 {
      let cells = table.filter { $0.count > column + 1 }
      start +=
        (cells.map { font.width(of: $0[column]) }.max() ?? 0)
        + pixels(PromptLayout.gapBetweenColumns, tiny: 4)
      guard start <= width - 3 * font.size else { return nil }
      starts.append(start)
    }
    return starts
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
  func message(cardWidth: Int?, room: Int) -> Block {
    let padding = cardWidth == nil ? 0 : stage.pixels(PromptLayout.messagePadding)
    let width = cardWidth.map { $0 - 2 * padding } ?? column.width
    let paragraphs = layout.content.messageBesideQuestion.fields(separatedBy: "\n")
    let color = paragraphs.contains(where: isCode) || cardWidth == nil ? palette.soft : palette.text
    let code = layout.fonts.bold(pixels(isSmall ? 20 : PromptLayout.codeSize, tiny: 10))
    let lines = paragraphs.flatMap { paragraph in
      isCode(paragraph) && code.width(of: paragraph) <= width
        && code.lineHeight <= room - 3 * padding / 2
        ? [layout.text(.message, paragraph, code, palette.text)]
        : layout.lines(.message, paragraph, layout.fonts.details, color, width: width)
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
