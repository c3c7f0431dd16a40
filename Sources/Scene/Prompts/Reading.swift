import Graphics
import Model
import System

/// A question's detail, broken into lines. The tabs of lines that follow each other make a table.
struct Reading {
  struct Line {
    /// Its texts, each with its distance from the start.
    var cells: [(text: String, x: Int)]
    /// The gap above it.
    var gap = 0
  }

  /// The gap between columns in points, and the least that it shrinks to.
  private static let columnGaps = (usual: 24.0, least: 10.0)
  /// A file such as a licence is wrapped by hand, to lines of about this many bytes.
  private static var lengthsOfWrappedLine: ClosedRange<Int> { 50...100 }

  private let font: Font
  private let layout: Layout
  /// Tables, and single lines. A line is a list of its cells.
  private var sections: [[[String]]] = []

  init(_ detail: String, _ font: Font, _ layout: Layout) {
    self.font = font
    self.layout = layout
    func split(_ bytes: ArraySlice<UInt8>, at separator: Unicode.Scalar) -> [ArraySlice<UInt8>] {
      bytes.split(separator: UInt8(ascii: separator), omittingEmptySubsequences: false)
    }
    var rest = split(Array(detail.utf8)[...], at: "\n").map { line in
      split(line, at: "\t").map { String(bytes: $0).trimmed }
    }[...]
    // A short text is a script's own, whose lines may be a list.
    let isDocument = detail.utf8.count > Limits.textBytes && rest.contains([""])
    while let first = rest.first {
      let table = rest.prefix { $0.count > 1 }
      let prose = isDocument ? Reading.wrappedParagraph(atStartOf: rest) : []
      if !table.isEmpty {
        sections.append(Array(table))
      } else {
        sections.append([prose.isEmpty ? first : [prose.joined(separator: " ")]])
      }
      rest = rest.dropFirst(max(1, table.count, prose.count))
    }
  }

  /// Returns the lines of a paragraph that was wrapped by hand, which would be ragged if each were
  /// wrapped again. They are all long but the last, which ends a sentence.
  private static func wrappedParagraph(atStartOf lines: ArraySlice<[String]>) -> [String] {
    let texts = lines.lazy.prefix { $0.count == 1 && !$0[0].isEmpty }.map { $0[0] }
    var paragraph: [String] = []
    for text in texts {
      paragraph.append(text)
      guard lengthsOfWrappedLine.contains(text.utf8.count) else { break }
    }
    let end = paragraph.last?.utf8.reversed().first { !"\")".utf8.contains($0) }
    return end.map(".:;".utf8.contains) == true ? paragraph : []
  }

  /// The width in which no table wraps.
  var widthOfTables: Int {
    sections.filter { $0[0].count > 1 }.map { table in
      let starts = columnStarts(of: table, gap: Reading.columnGaps.usual)
      return table.map { starts[$0.count - 1] + font.width(of: $0[$0.count - 1]) }.max() ?? 0
    }.max() ?? 0
  }

  func lines(width: Int) -> [Line] {
    var lines: [Line] = []
    var gap = 0
    let needsCloseColumns = widthOfTables > width
    for section in sections {
      let starts = columnStarts(
        of: section, gap: needsCloseColumns ? Reading.columnGaps.least : Reading.columnGaps.usual)
      // Only the last column wraps. A table that is too wide for that is running text.
      let isAligned = starts[starts.count - 1] <= max(0, width - 3 * font.size)
      var new = section.flatMap { cells -> [Line] in
        let start = isAligned ? starts[cells.count - 1] : 0
        let last =
          isAligned
          ? cells[cells.count - 1]
          : cells.filter { !$0.isEmpty }.joined(separator: Layout.detailSeparator)
        var wrapped = layout.typesetter.wrap(last, font, width: width - start).map {
          Line(cells: [($0, start)])
        }
        guard isAligned else { return wrapped }
        if wrapped.isEmpty { wrapped = [Line(cells: [])] }
        wrapped[0].cells += zip(cells.dropLast(), starts).map { ($0, $1) }
        return wrapped
      }.filter { $0.cells.contains { !$0.text.isEmpty } }
      // An empty line, a table and a paragraph of several lines are set off by a gap.
      let isSetOff = new.count != 1 || starts.count > 1
      if !new.isEmpty && !lines.isEmpty { new[0].gap = isSetOff ? font.lineHeight / 3 : gap }
      gap = isSetOff ? font.lineHeight / 3 : 0
      lines += new
    }
    return lines
  }

  private func columnStarts(of table: [[String]], gap: Double) -> [Int] {
    var starts = [0]
    for column in 0..<(table.map { $0.count }.max() ?? 1) - 1 {
      let widths = table.filter { $0.count > column + 1 }.map { font.width(of: $0[column]) }
      starts.append(starts[column] + (widths.max() ?? 0) + layout.pixels(gap, tiny: 4))
    }
    return starts
  }
}
