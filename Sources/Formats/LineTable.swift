import Model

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
    let groupedDone = rest.groupedInteger(allowingOnePoint: true)
    guard let done = groupedDone ?? rest.integer() else { return nil }
    var withoutPoint = line
    let isClearlyGrouped = withoutPoint.groupedInteger() != nil
    if rest.isAtEnd {
      var asDecimal = line
      let hasTwoReadings = asDecimal.number() != nil && asDecimal.isAtEnd
      return isClearlyGrouped && (!hasTwoReadings || done <= total ?? 0)
        ? event(forBare: done) : nil
    }
    rest.skipSpaces()
    guard rest.take("/") else { return nil }
    rest.skipSpaces()
    let groupedWhole = rest.groupedInteger(allowingOnePoint: true)
    guard groupedWhole != nil || isClearlyGrouped, let whole = groupedWhole ?? rest.integer(),
      done <= whole, rest.finishWord()
    else { return nil }
    return .progress(Position(done / whole), rest.text)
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
