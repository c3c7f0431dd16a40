import Graphics
import Model

/// The rows about a failure, followed by those of `@info`. Each is a name and a text.
///
/// Where there are too few lines, the rows go on in further columns. Where those do not fit either,
/// the last rows of `@info` are left out and counted, as in "+3", and then the rows about the
/// failure.
struct FactTable {
  /// This many rows of `@info` are never left out.
  static let essentialCount = 4
  /// A row about a failure is shortened to this many ems. A row of `@info` is never shortened.
  private static let longestFailureTextInEms = 17
  private static let gapBetweenColumnsInEms = 2

  let layout: Layout
  let font: Font
  /// The distance from one line to the next.
  let pitch: Int
  let width: Int
  /// The one colour of all text, where it stands on a lit ground.
  var ink: Color?

  private var content: Content { layout.content }
  private var gapAfterName: Int { font.size * 2 / 3 }

  /// The rows that always stay, in one column.
  var essentials: Block { column(of: rows(failureFacts: [], infoCount: FactTable.essentialCount)) }

  /// Returns as many rows as fit into `height`.
  func block(within height: Int) -> Block {
    let leastCount = min(content.info.count, FactTable.essentialCount)
    for failureFacts in [content.failureFacts, []] {
      for count in (leastCount...content.info.count).reversed() {
        var rows = rows(failureFacts: failureFacts, infoCount: count)
        let leftOut = content.info.count - count
        if leftOut > 0 { rows.append(row(name: "+\(leftOut)", text: "", textWidth: .max)) }
        guard var block = columns(of: rows, within: height) else { continue }
        block.hasLoss = leftOut > 0 || failureFacts.count < content.failureFacts.count
        return block
      }
    }
    var least = essentials
    least.hasLoss = content.info.count > leastCount || !content.failureFacts.isEmpty
    return least
  }

  private struct Row {
    let source: InfoRow
    let name: TextBlock
    let text: TextBlock
  }

  private func rows(failureFacts: [InfoRow], infoCount: Int) -> [Row] {
    let failureWidth = min(width / 2, font.size * FactTable.longestFailureTextInEms)
    return failureFacts.map { row(name: $0.name, text: $0.text, textWidth: failureWidth) }
      + content.info.prefix(infoCount).map { row(name: $0.name, text: $0.text, textWidth: .max) }
  }

  private func row(name: String, text: String, textWidth: Int) -> Row {
    Row(
      source: InfoRow(name: name, text: text),
      name: layout.typesetter.set(name, font),
      text: layout.typesetter.set(text, font, width: textWidth))
  }

  /// Returns the rows in as few columns as `height` allows, or nil if they do not fit.
  private func columns(of rows: [Row], within height: Int) -> Block? {
    let single = column(of: rows)
    guard single.size.height > max(0, height) else { return single }
    let lineCount = height / pitch
    guard lineCount > 0 else { return nil }
    let columnCount = (rows.count + lineCount - 1) / lineCount
    let rowsInColumn = (rows.count + columnCount - 1) / columnCount
    let gap = font.size * FactTable.gapBetweenColumnsInEms
    let starts = stride(from: 0, to: rows.count, by: rowsInColumn)
    let block = Block.row(
      starts.map { column(of: Array(rows[$0...].prefix(rowsInColumn))) }, gap: gap)
    return block.size.width <= width && block.size.height <= height ? block : nil
  }

  /// Sets the names and the texts flush at their starts. A row that is too wide for that wraps.
  private func column(of rows: [Row]) -> Block {
    let palette = layout.stage.palette
    let fitting = rows.filter { $0.name.size.width + gapAfterName + $0.text.size.width <= width }
    let commonIndent = (fitting.map { $0.name.size.width }.max() ?? 0) + gapAfterName
    var block = Block()
    for row in rows {
      let top = block.size.height + (pitch - font.lineHeight) / 2
      let indents = [commonIndent, row.name.size.width + gapAfterName]
      if let indent = indents.first(where: {
        $0 > row.name.size.width && $0 + row.text.size.width <= width
      }) {
        block.parts.append(Part(.fact, row.name, ink ?? palette.soft, x: 0, y: top))
        block.parts.append(Part(.fact, row.text, ink ?? palette.text, x: indent, y: top))
        block.size.height += pitch
      } else {
        let words = "\(row.source.name): \(row.source.text)"
        let text = layout.typesetter.set(
          words, font, width: width, lines: row.text.isCut ? 1 : nil,
          alignment: layout.startAlignment)
        block.parts.append(Part(.fact, text, ink ?? palette.text, x: 0, y: top))
        block.size.height += text.size.height + pitch - font.lineHeight
      }
    }
    block.size.width = block.parts.map { $0.frame.right }.max() ?? 0
    return block
  }
}
