import Model

/// Reads vitrine's own input lines, which are the ones that scripts write.
///
/// Each method takes a trimmed line, and returns nil if the line is not of its kind.
struct LineTable {
  /// Without a total, a bare number above this is an amount and not a percentage.
  private static let largestPercentage: Double = 1000

  /// The whole that a bare number is a part of, if the user gave one.
  let total: Double?
  /// Whether psplash's `QUIT` and fbsplash's `exit` are obeyed.
  let obeysQuit: Bool

  /// Reads any line that does not start with `@`.
  func read(_ line: Cursor) -> Event? {
    var line = line
    if line.next.isDigit || line.next.isOne(of: "+.,") { return readValue(line) }
    if line.take("#") { return .message(line.text ?? "") }
    return readPsplash(line)
  }

  /// Reads `PROGRESS 42`, `MSG text`, `QUIT` or `exit`.
  func readPsplash(_ line: Cursor) -> Event? {
    var line = line
    if line.take(word: "PROGRESS") { return line.number().map { .progress(Position($0 / 100)) } }
    if line.take(word: "MSG") { return .message(line.text ?? "") }
    let isQuit = line.take(word: "QUIT") || line.take(word: "exit")
    return obeysQuit && isQuit && line.isAtEnd ? .quit : nil
  }

  /// Reads `42`, `42%` or `3/8`. The last two may have a message after them.
  func readValue(_ line: Cursor) -> Event? {
    var line = line
    guard let number = line.number() else { return nil }
    if line.isAtEnd { return event(forBare: number) }
    line.skipSpaces()
    let whole: Double
    if line.take("/") {
      line.skipSpaces()
      guard let denominator = line.number(), denominator > 0 else { return nil }
      whole = denominator
    } else if line.take("%") {
      whole = 100
    } else {
      return nil
    }
    guard line.finishWord() else { return nil }
    return .progress(Position(number / whole), line.text)
  }

  /// Returns the event for a number that stands on a line by itself.
  func event(forBare number: Double) -> Event {
    if let total { return Event(bytes: number, of: total) }
    if number > LineTable.largestPercentage { return .amount(Int64(count: number)) }
    return .progress(Position(number / 100))
  }

  /// Reads a line that starts with `@`.
  static func readCommand(_ line: Cursor) -> Event? {
    guard !isOverlongInfo(line) else { return nil }
    var line = line
    if line.take(word: "@message") { return .message(line.text ?? "") }
    if line.take(word: "@title") { return .title(line.text ?? "") }
    if line.take(word: "@busy") { return .busy(line.text) }
    if line.take(word: "@done") { return .done(line.text) }
    if line.take(word: "@fail") { return .fail(line.text) }
    if line.take(word: "@step") { return line.step().map { .enter($0, line.text) } }
    if line.take(word: "@span") { return line.span().map { .enter($0, line.text) } }
    if line.take(word: "@info") { return readInfo(line) }
    if line.take(word: "@image") { return .image(path: line.text ?? "") }
    if line.take(word: "@release") { return .release(connector: line.text ?? "") }
    if line.take(word: "@hide") { return .hide }
    if line.take(word: "@show") { return .show }
    if line.take(word: "@reset") { return .reset }
    if line.take(word: "@quit") { return .quit }
    return nil
  }

  /// Whether the line is an `@info` row that is too long. Such a row is left out rather than cut,
  /// because half a serial number is worse than none.
  static func isOverlongInfo(_ line: Cursor) -> Bool {
    var line = line
    return line.take(word: "@info") && line.count > Limits.infoRow
  }

  /// Reads the `Name: text` that follows `@info`. The colon and the text may be missing.
  private static func readInfo(_ line: Cursor) -> Event? {
    var afterColon = line
    guard afterColon.skip(past: ":") else {
      return line.text.map { .info(name: $0, text: "") }
    }
    guard let name = line.upTo(afterColon.index - 1).text else { return nil }
    return .info(name: name, text: afterColon.text ?? "")
  }
}

extension Event {
  /// A total below this is taken to count something other than bytes.
  private static let smallestByteTotal: Double = 65536

  /// Creates the progress event for `bytes` out of `total`. The event carries the byte count only
  /// if the total is large enough to be one of bytes, since otherwise no rate is worth showing.
  init(bytes: Double, of total: Double) {
    let byteCount = total >= Event.smallestByteTotal ? Int64(count: bytes) : nil
    self = .progress(Position(bytes / total, bytes: byteCount))
  }
}

extension Cursor {
  /// Reads a step such as `2/5`. The cursor may have moved even if the result is nil.
  package mutating func step() -> Span? {
    guard let step = integer().flatMap({ Int(exactly: $0) }) else { return nil }
    skipSpaces()
    guard take("/") else { return nil }
    skipSpaces()
    guard let steps = integer().flatMap({ Int32(exactly: $0) }), finishWord() else { return nil }
    return Span(step: step, of: Int(steps))
  }

  /// Reads a span in percent, such as `10 80` or `10-80`. The cursor may have moved even if the
  /// result is nil.
  package mutating func span() -> Span? {
    guard let start = number() else { return nil }
    take("%")
    guard take("-") || skipSpaces(), let end = number() else { return nil }
    take("%")
    guard finishWord() else { return nil }
    return Span(from: start / 100, to: end / 100)
  }

  /// Returns whether a word ends here, and skips any spaces after it.
  @inline(__always)
  fileprivate mutating func finishWord() -> Bool {
    isAtEnd || skipSpaces()
  }
}
