import Graphics
import Model

/// The tray of a failure that has much to say. Nothing in it is cut.
///
///     a line of the log, which         code
///       wraps with an indent
///     the last line
///     ─────────────────────────────────────
///     Job        Stopped at     Serial
///     Update     62%            TL-2611
struct FailureTray {
  // These lengths are in points.
  private static let width = 600.0
  private static let padding = 12.0
  private static let indent = 12.0
  private static let gapBetweenLines = 5.0
  private static let gap = 16.0
  private static let narrowestLog = 140.0

  let layout: Layout
  let pictures: PictureRow

  private var stage: Stage { layout.stage }
  private var content: Content { layout.content }
  private var width: Int {
    stage.hasPanel ? min(layout.area.width, stage.pixels(FailureTray.width)) : layout.bottomWidth
  }
  private var padding: Int {
    stage.hasPanel ? stage.pixels(FailureTray.padding) : layout.gap(stage.isTiny ? 0 : 3)
  }

  /// Returns as much as fits into `room`. The log's oldest lines go first, then the facts beyond
  /// four, then the pictures, and then the other facts. The last line and the failed rows stay longest.
  func block(within room: Int) -> Block {
    // Under a question, there is no other place for the rows.
    let table = ResultRows(
      layout, width: width, rows: layout.prompt == nil ? [] : content.rowsUnderQuestion)
    var lineCount = content.log.count
    var facts = content.info + content.failureFacts
    var hasPictures = !pictures.pictures.isEmpty
    while true {
      let rest = block(lineCount: lineCount, facts: facts, hasPictures: hasPictures)
      let whole = Block.column([table.block(within: Layout.boundless), rest], gap: padding).padded(
        y: padding)
      if whole.size.height <= room { return whole }
      if lineCount > 1 {
        lineCount -= 1
      } else if facts.count > FactTable.essentialCount {
        facts.removeLast()
      } else if hasPictures {
        hasPictures = false
      } else if !facts.isEmpty {
        facts.removeLast()
      } else if lineCount > 0 {
        lineCount = 0
      } else {
        let rows = table.block(within: room - 2 * padding).padded(y: padding)
        return rows.size.height <= room ? rows : Block()
      }
    }
  }

  private func block(lineCount: Int, facts: [InfoRow], hasPictures: Bool) -> Block {
    let gap = layout.pixels(FailureTray.gap, tiny: 4)
    let row =
      hasPictures ? pictures.block(within: Size(width, stage.pixels(PictureRow.codeSide))) : Block()
    let isBeside = width - row.size.width - gap >= stage.pixels(FailureTray.narrowestLog)
    let textWidth = row.isEmpty || !isBeside ? width : width - row.size.width - gap
    let log = log(content.log.suffix(lineCount), width: textWidth)
    // With no log, the facts take its place beside the pictures.
    let cells = self.facts(facts, width: log.isEmpty ? textWidth : width)
    let text = log.isEmpty ? cells : log
    var upper = Block.column([text, row], gap: padding, .middle)
    if isBeside && !text.isEmpty {
      upper = .row(
        [log.isEmpty ? text : text.boxed(width: textWidth, .start), row], gap: gap, .middle)
    }
    guard !log.isEmpty && !cells.isEmpty else { return upper }
    let rule = stage.hasPanel ? layout.rule(width: width) : Block()
    return .column([upper, rule, cells], gap: padding * 2 / 3)
  }

  private func log(_ lines: ArraySlice<String>, width: Int) -> Block {
    var font = layout.fonts.log
    font.leading = stage.isTiny ? nil : 16.0 / 12
    let indent = layout.pixels(FailureTray.indent, tiny: 4)
    let entries = lines.indices.map { index in
      let color = index == lines.endIndex - 1 ? stage.palette.text : stage.palette.soft
      let wrapped = layout.lines(.log, lines[index], font, color, width: width - indent)
      return Block.column(wrapped.enumerated().map { $1.moved(x: $0 == 0 ? 0 : indent) })
    }
    return .column(entries, gap: layout.pixels(FailureTray.gapBetweenLines, tiny: 1))
  }

  /// Each name stands above its text, where the screen is high enough for that.
  private func facts(_ facts: [InfoRow], width: Int) -> Block {
    let font = layout.fonts.fact
    // What tells of the failure is read first, although it is the first to go.
    let ordered = facts.dropFirst(content.info.count) + facts.prefix(content.info.count)
    let cells = ordered.map { fact in
      let name = layout.text(.fact, fact.name, font, stage.palette.soft, width: width)
      let text = layout.text(.fact, fact.text, font, stage.palette.text, width: width)
      return stage.hasPanel
        ? Block.column([name, text])
        : .flow([name, text], width: width, gap: Size(font.size / 2, 0))
    }
    return .flow(
      cells, width: width, gap: Size(font.size * 5 / 2, stage.hasPanel ? font.size / 3 : 0))
  }
}
