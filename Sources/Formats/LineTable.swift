import Model

/// vitrine's own input lines.
struct LineTable {
  /// What a bare number is a part of, if the user said.
  let total: Double?
  /// Whether psplash's `QUIT` and fbsplash's `exit` count.
  let obeysQuit: Bool

  /// Without a total, a bare number above this is an amount and not a percentage.
  private static let largestPercentage: Double = 1000

  /// The line is trimmed.
  func read(_ line: Cursor) -> Event? {
    var line = line
    if line.next.isDigit || line.next.isOne(of: "+.,") { return readValue(line) }
    if line.take("#") { return .message(line.text ?? "") }
    return readPsplash(line)
  }

  func readPsplash(_ line: Cursor) -> Event? {
    var line = line
    if line.take(word: "PROGRESS") { return line.number().map { .progress(Position($0 / 100)) } }
    if line.take(word: "MSG") { return .message(line.text ?? "") }
    let isQuit = line.take(word: "QUIT") || line.take(word: "exit")
    return obeysQuit && isQuit && line.isAtEnd ? .quit : nil
  }

  func readValue(_ line: Cursor) -> Event? {
    var line = line
    guard let number = line.number() else { return nil }
    if line.isAtEnd { return event(forBare: number) }
    line.skipSpaces()
    var whole: Double? = 100
    if line.take("/") {
      line.skipSpaces()
      whole = line.number()
    } else if !line.take("%") {
      return nil
    }
    guard let whole, whole > 0, line.isAtEnd || line.skipSpaces() else { return nil }
    return .progress(Position(number / whole), line.text)
  }

  func event(forBare number: Double) -> Event {
    if let total { return Event(bytes: number, of: total) }
    return number > LineTable.largestPercentage
      ? .amount(Int64(count: number)) : .progress(Position(number / 100))
  }

  /// A line that starts with `@`, trimmed.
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

  /// A row is shown whole or not at all: half a serial number is worse than none.
  static func isOverlongInfo(_ line: Cursor) -> Bool {
    var line = line
    return line.take(word: "@info") && line.count > Limits.infoRow
  }

  private static func readInfo(_ line: Cursor) -> Event? {
    var text = line
    guard text.skip(past: ":") else { return line.text.map { .info(name: $0, text: "") } }
    return line.upTo(text.index - 1).text.map { .info(name: $0, text: text.text ?? "") }
  }
}

extension Event {
  /// A total too small to be one of bytes has no rate worth showing.
  init(bytes: Double, of total: Double) {
    self = .progress(Position(bytes / total, bytes: total >= 65536 ? Int64(count: bytes) : nil))
  }
}

extension Cursor {
  /// `2/5`.
  package mutating func step() -> Span? {
    guard let step = integer().flatMap({ Int(exactly: $0) }) else { return nil }
    skipSpaces()
    guard take("/") else { return nil }
    skipSpaces()
    guard let steps = integer().flatMap({ Int32(exactly: $0) }), isAtEnd || skipSpaces() else {
      return nil
    }
    return Span(step: step, of: Int(steps))
  }

  /// `10 80` or `10-80`, in percent.
  package mutating func span() -> Span? {
    guard let start = number() else { return nil }
    take("%")
    guard take("-") || skipSpaces(), let end = number() else { return nil }
    take("%")
    return isAtEnd || skipSpaces() ? Span(from: start / 100, to: end / 100) : nil
  }
}
