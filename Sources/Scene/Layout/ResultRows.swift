import Graphics
import Model
import Settings
import System

/// The rows of a checklist after the work. Bad news comes first, and only passed rows fold.
///
///     ◆ Clock battery                 2.41 V   0.6 s
///       Below the limit. Replace the cell.
///     – Modem                        Skipped
///     ──────────────────────────────────────────────
///     ✓ Memory    2048 MB      ✓ Fan        2410 rpm
///     ✓ Storage   212 MB/s     … 11 more passed
struct ResultRows {
  // These lengths are in ems of the rows' font.
  private static let markSide = 15.0 / 13
  private static let indent = 22.0 / 13
  private static let roomyPitch = 24.0 / 13
  private static let tightPitch = 18.0 / 13
  private static let durationWidth = 3.6
  private static let gap = 1.0
  /// Rows that never ran stand in columns too if there are more than this many.
  private static let fewRows = 3

  private let layout: Layout
  private let width: Int
  private let font: Font
  private let smallFont: Font
  private let rows: [TaskRow]
  /// What stands below the failed rows, such as the last lines of a command.
  var notes: [String] = []
  var showsDurations = false

  init(_ layout: Layout, width: Int, rows: [TaskRow]) {
    self.layout = layout
    self.width = width
    self.rows = rows
    let scale = layout.fit.has(.smallResults) && layout.proportions.unit >= 2 ? 2.0 / 3 : 1
    font = layout.fonts.font(Int(nearest: Double(layout.fonts.result.size) * scale))
    var small = layout.fonts.font(
      Int(nearest: Double(min(layout.fonts.result.size, layout.fonts.fact.size)) * scale))
    small.leading = layout.stage.isTiny ? nil : 16.0 / 12
    smallFont = small
  }

  private var palette: Palette { layout.palette }
  private func ems(_ count: Double) -> Int { max(1, Int(nearest: Double(font.size) * count)) }
  private var pitch: Int {
    layout.stage.isTiny
      ? smallFont.lineHeight
      : ems(layout.fit.has(.tightResults) ? ResultRows.tightPitch : ResultRows.roomyPitch)
  }
  private var indent: Int { ems(layout.stage.isTiny ? 1.3 : ResultRows.indent) }

  private func rows(_ statuses: TaskRow.Status...) -> [TaskRow] {
    statuses.flatMap { status in rows.filter { $0.status == status } }
  }

  /// Returns the rows. Passed ones fold if `room` is short, and then the others are paged.
  func block(within room: Int) -> Block {
    let urgent = urgentLines(pageHeight: room)
    let passed = rows(.done)
    let taken = urgent.reduce(0) { $0 + $1.size.height }
    guard !passed.isEmpty, taken <= room else { return layout.paged(urgent, room: room) }
    let rule = urgent.isEmpty ? Block() : layout.rule(width: width).padded(y: ems(0.25))
    let rest = room - taken - rule.size.height
    guard rest >= pitch else { return .column(urgent) }

    // No more rows are set than a screen could hold.
    let columnCount = columnCount(for: passed)
    let mostLines = min(rest, layout.stage.screen.height) / pitch
    var cells = passed.prefix(mostLines * columnCount).map { cell($0, columnCount: columnCount) }
    var grid = grid(cells, columnCount: columnCount)
    if room == Layout.boundless {
      grid.size.height += (passed.count - cells.count + columnCount - 1) / columnCount * pitch
    } else if cells.count < passed.count || grid.size.height > rest {
      repeat {
        cells.removeLast()
        let fold = layout.words.counting(
          cells.isEmpty ? .countPassed : .morePassed, passed.count - cells.count)
        let name = layout.text(
          .step, fold, smallFont, palette.soft,
          width: cellWidth(cells.isEmpty ? 1 : columnCount) - indent, lines: 1)
        grid = self.grid(
          cells + [line(.mark(.ellipsis, palette.soft), name)], columnCount: columnCount)
      } while grid.size.height > rest && !cells.isEmpty
    }
    return .column(urgent + [rule, grid])
  }

  /// The lines of all rows that have not passed. A page may end after any of them.
  private func urgentLines(pageHeight: Int) -> [Block] {
    func lines(of row: TaskRow) -> [Block] { self.lines(of: row, pageHeight: pageHeight) }
    let waiting = rows(.waiting)
    let columnCount = waiting.count > ResultRows.fewRows ? columnCount(for: waiting) : 1
    var all = rows(.failed).flatMap(lines(of:))
    all += notes.flatMap { layout.lines(.log, $0, smallFont, palette.soft, width: width - indent) }
      .map { $0.moved(x: indent) }
    all += rows(.running, .busy, .skipped).flatMap(lines(of:))
    guard columnCount > 1 else { return all + waiting.flatMap(lines(of:)) }
    let heading = layout.text(
      .step, layout.words[.notStarted], smallFont, palette.warning, width: width)
    return all + [heading.boxed(height: max(pitch, heading.size.height))]
      + stride(from: 0, to: waiting.count, by: columnCount).map { start in
        .row(
          waiting[start...].prefix(columnCount).map { cell($0, columnCount: columnCount) },
          gap: ems(ResultRows.gap))
      }
  }

  // MARK: Columns

  private func cellWidth(_ columnCount: Int) -> Int {
    (width + ems(ResultRows.gap)) / columnCount - ems(ResultRows.gap)
  }

  /// Small rows keep all that they say in two columns.
  private var keepsDurationsInColumns: Bool {
    font != layout.fonts.result && !layout.fit.has(.threeColumns)
  }

  /// The most columns that have been conceded, and in which no text would be cut.
  private func columnCount(for rows: [TaskRow]) -> Int {
    let conceded = layout.fit.has(.threeColumns) ? [3, 2] : layout.fit.has(.twoColumns) ? [2] : []
    return conceded.first { count in
      !rows.prefix(count * layout.stage.screen.height / pitch).contains {
        cell($0, columnCount: count).hasLoss
      }
    } ?? 1
  }

  /// Fills one column after another.
  private func grid(_ cells: [Block], columnCount: Int) -> Block {
    let length = max(1, (cells.count + columnCount - 1) / columnCount)
    let columns = stride(from: 0, to: cells.count, by: length).map {
      Block.column(Array(cells[$0...].prefix(length)))
    }
    return .row(columns, gap: ems(ResultRows.gap))
  }

  private func cell(_ row: TaskRow, columnCount: Int) -> Block {
    guard columnCount > 1 else { return .column(lines(of: row, pageHeight: .max)) }
    let width = cellWidth(columnCount)
    let font = keepsDurationsInColumns ? font : smallFont
    let color = keepsDurationsInColumns ? palette.text : palette.soft
    let name = layout.text(.step, row.text, font, color)
    func fits(_ end: Block) -> Bool {
      indent + Block.row([name, end], gap: ems(0.5)).size.width <= width
    }
    var end = layout.text(.step, row.status == .done ? row.shortResult : "", font, color)
    if keepsDurationsInColumns { end = .row([end, duration(of: row)], .middle) }
    if layout.fit.has(.threeColumns) && !fits(end) { end = Block() }
    var cell = line(mark(of: row), name, end, width: width)
    cell.hasLoss = !fits(end)
    return cell
  }

  // MARK: One row

  private func line(_ mark: Part.Kind?, _ name: Block, _ end: Block = Block(), width: Int = 0)
    -> Block
  {
    var line = Block(width: width, height: pitch)
    let side = min(ems(ResultRows.markSide), pitch - 2)
    if let mark { line.add(layout.square(.step, mark, side: side).boxed(height: pitch)) }
    line.add(name.boxed(height: pitch), x: indent)
    line.add(end.boxed(width: width, height: pitch, .end))
    return line
  }

  private func duration(of row: TaskRow) -> Block {
    guard showsDurations else { return Block() }
    // A row that was only given its result has taken no time.
    let words =
      row.status == .skipped || row.duration ?? 0 < 0.05
      ? nil : row.duration.map(layout.words.describe(duration:))
    return layout.text(.step, words ?? "", smallFont, palette.soft).boxed(
      width: ems(ResultRows.durationWidth), .end)
  }

  private func mark(of row: TaskRow) -> Part.Kind {
    switch row.status {
    case .done: .rowSeal(succeeded: true)
    case .failed: .rowSeal(succeeded: false)
    case .skipped: .mark(.dash, palette.warning)
    case .waiting, .busy, .running: .mark(.ring, palette.warning)
    }
  }

  /// Returns the name with the value, and below them the cause. A value that is too long to stand
  /// beside the name goes below it too.
  private func lines(of row: TaskRow, pageHeight: Int) -> [Block] {
    let hasPassed = row.status == .done
    let bold = hasPassed ? font : layout.fonts.bold(font.size)
    let color = hasPassed ? palette.text : row.status == .failed ? palette.failed : palette.warning
    let duration = duration(of: row)
    let room = width - indent - duration.size.width
    let names = layout.lines(.step, row.text, bold, palette.text, width: room)
    func beside(_ words: String) -> Block? {
      let value = layout.text(.step, words, row.status == .failed ? bold : font, color)
      return Block.row(names.prefix(1) + [value], gap: ems(ResultRows.gap)).size.width <= room
        ? value : nil
    }

    let result = row.isActive || row.status == .waiting ? "" : row.result
    let stated = result.isEmpty ? nil : beside(row.shortResult)
    let value = stated ?? beside(word(for: row)) ?? Block()
    var below = stated == nil ? result : result.cut(at: "\n")?.after ?? ""
    if below.isEmpty && value.isEmpty && row.status != .failed { below = word(for: row) }
    // The plain outcome has the cause of its one failed row in its title and its message.
    if row.status == .failed && layout.content.tellsCauseOfRow { below = "" }
    let first = line(
      mark(of: row), names.first ?? Block(), .row([value, duration], .middle), width: width)
    let causes = layout.lines(.step, below, smallFont, palette.soft, width: width - indent)
    let further = (names.dropFirst() + causes).map { $0.moved(x: indent) }
    guard !causes.isEmpty && !layout.stage.isTiny else { return [first] + further }
    // The cause moves up to its name, and stays on its page.
    let lift = (pitch - font.lineHeight) / 2 + ems(0.1)
    var all = Block.column([first, .column(further)], gap: -lift)
    all.size.height += lift + ems(0.1)
    return all.size.height <= pageHeight ? [all] : [first] + further
  }

  private func word(for row: TaskRow) -> String {
    switch row.status {
    case .done: ""
    case .failed: layout.words[.failed]
    case .skipped: layout.words[.skipped]
    case .waiting: layout.words[.notStarted]
    case .busy, .running: layout.words[.notFinished]
    }
  }
}

extension TaskRow {
  /// The row's value, which is the first line of its result.
  var shortResult: String { result.cut(at: "\n")?.before ?? result }
}
