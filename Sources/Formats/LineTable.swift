import Model
import System

/// Reads the lines that scripts write, apart from those of `CommandLines`.
///
/// Each method takes a trimmed line, and returns nil if the line is not of its kind.
struct LineTable {
  /// Without a total, a bare number above this is an amount and not a percentage.
  private static let largestPercentage: Double = 1000

  /// The whole that a bare number is a part of, if the user gave one.
  let total: Double?

  /// Reads any line that does not start with `@`.
  func read(_ line: Cursor) -> Event? {
    var line = line
    if line.next.isDigit || line.next.isOne(of: "+.,") { return readValue(line) }
    if line.take("#") { return .message(line.text ?? "") }
    return readPsplash(line)
  }

  /// Reads `PROGRESS 42` or `MSG text`.
  func readPsplash(_ line: Cursor) -> Event? {
    var line = line
    if line.take(word: "PROGRESS") { return line.number().map { .progress(Position($0 / 100)) } }
    return line.take(word: "MSG") ? .message(line.text ?? "") : nil
  }

  /// Whether the line is psplash's `QUIT` or fbsplash's `exit`.
  static func isQuit(_ line: Cursor) -> Bool {
    var line = line
    return (line.take(word: "QUIT") || line.take(word: "exit")) && line.isAtEnd
  }

  /// Reads `42`, `42%` or `3/8`. The last two may have a message after them.
  func readValue(_ line: Cursor) -> Event? {
    var rest = line
    guard let number = rest.number() else { return nil }
    let mayHaveMarks = !rest.isAtEnd || line.peek(line.count - 4).isOne(of: ".,")
    if mayHaveMarks, let event = readCounts(line) { return event }
    if rest.isAtEnd { return event(forBare: number) }
    rest.skipSpaces()
    let whole: Double
    if rest.take("/") {
      rest.skipSpaces()
      guard let denominator = rest.number(), denominator > 0 else { return nil }
      whole = denominator
    } else if rest.take("%") {
      whole = 100
    } else {
      return nil
    }
    guard rest.finishWord() else { return nil }
    return .progress(Position(number / whole), rest.text)
  }

  /// Reads a value with marks between its thousands, such as `500/1,000`. Returns nil if its marks are
  /// more likely decimal ones, as in `0.500/1.000` or `42,500`.
  private func readCounts(_ line: Cursor) -> Event? {
    var rest = line
    guard let first = Figure(&rest) else { return nil }
    if rest.isAtEnd {
      guard let count = first.asCount, !first.hasOnePoint else { return nil }
      return first.asDecimal == nil || count <= (total ?? 0) ? event(forBare: count) : nil
    }
    rest.skipSpaces()
    guard rest.take("/") else { return nil }
    rest.skipSpaces()
    guard let second = Figure(&rest), var whole = second.asCount ?? second.asDecimal else {
      return nil
    }
    // In `1.500/3000`, the point is a decimal one.
    let isFirstCount = second.asCount != nil || !first.hasOnePoint
    guard let done = (isFirstCount ? first.asCount : nil) ?? first.asDecimal else { return nil }
    // A fraction beside a point, as in `0.5/1.000`, shows that the point is a decimal one too.
    if second.hasOnePoint && done != done.rounded() && done <= (second.asDecimal ?? 0) {
      return nil
    }
    while done > whole, let group = rest.groupAfterSpace() { whole = whole * 1000 + group }
    guard done <= whole, whole > 0, rest.finishWord() else { return nil }
    return .progress(Position(done / whole), rest.text)
  }

  /// A number with its two readings.
  private struct Figure {
    /// The reading with marks between thousands, or nil if it cannot be read so.
    let asCount: Double?
    /// The ordinary reading, or nil if it has several marks.
    let asDecimal: Double?
    /// Whether it looks like `1.500`.
    let hasOnePoint: Bool

    init?(_ line: inout Cursor) {
      var counted = line
      var decimal = line
      var clear = line
      asCount = counted.groupedInteger(allowingOnePoint: true)
      let number = decimal.number()
      asDecimal = decimal.index >= counted.index ? number : nil
      hasOnePoint = asCount != nil && clear.groupedInteger() == nil
      guard asCount != nil || asDecimal != nil else { return nil }
      line = decimal.index >= counted.index ? decimal : counted
    }
  }

  /// Returns the event for a number that stands on a line by itself.
  func event(forBare number: Double) -> Event {
    if let total { return Event(bytes: number, of: total) }
    if number > LineTable.largestPercentage { return .amount(Int64(count: number)) }
    return .progress(Position(number / 100))
  }
}

extension Event {
  /// A total below this is taken to count something other than bytes.
  private static let smallestByteTotal: Double = 65536

  /// Creates the progress event for `bytes` out of `total`. The event carries the byte count only
  /// if the total is large enough to be one of bytes, since otherwise no rate is worth showing.
  init(bytes: Double, of total: Double) {
    var position = Position(bytes / total)
    if total >= Event.smallestByteTotal {
      position.bytes = Int64(count: bytes)
      position.totalBytes = Int64(count: total)
    }
    self = .progress(position)
  }
}
