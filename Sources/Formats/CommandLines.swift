import Model
import System

/// Reads the lines that start with `@`.
enum CommandLines {
  /// The word after the `@`. It may be typed in any letter case.
  enum Word: String, CaseIterable {
    case message
    case title
    case busy
    case done
    case fail
    case notice
    case mark
    case step
    case span
    case plan
    case task
    case skip
    case info
    case image
    case qr
    case release
    case hide
    case show
    case reset
    case quit
  }

  /// What a command says.
  enum Command {
    case event(Event)
    case directive(Directive)
  }

  /// Why a line gave no event.
  enum Mistake: Error {
    /// The line is no command of ours. `word` is what follows its `@`, as it was typed.
    case unknown(word: String)
    /// The command exists, but this explains what is wrong with the rest of the line.
    case badArgument(String)
    /// The same, for a `@task`. The lines after it must not go to the row before it.
    case badTask(String)
  }

  /// The most characters of a line that are quoted in a message.
  static let quotedLength = 60

  /// Reads a trimmed line that starts with `@`.
  static func read(_ line: Cursor) throws(Mistake) -> Command {
    var rest = line
    rest.advance()
    let afterSign = rest
    let hasSpaceAfterSign = rest.skipSpaces()
    let start = rest
    rest.skip { $0.isLetter && !$0.isNonASCII }
    let name = String(bytes: start.upTo(rest.index).rest).asciiLowercased
    let lacksSpaceAfterWord = rest.next.isDigit
    guard let word = Word(named: name), lacksSpaceAfterWord || rest.finishWord() else {
      rest = afterSign
      rest.skipWord()
      throw .unknown(word: (afterSign.upTo(rest.index).text ?? "").abridged(to: quotedLength))
    }
    func mistake(example: String) -> Mistake {
      let quoted = (line.text ?? "").abridged(to: quotedLength)
      return .badArgument("'\(quoted)' is not a line that vitrine knows; write it as '\(example)'")
    }
    if hasSpaceAfterSign || lacksSpaceAfterWord {
      throw mistake(example: "@\(name) \(rest.text ?? "")".trimmed.abridged(to: quotedLength))
    }
    switch word {
    case .message: return .event(.message(rest.text ?? ""))
    case .title: return .event(.title(rest.text ?? ""))
    case .busy: return .event(.busy(rest.text))
    case .done: return .event(.done(rest.text))
    case .fail: return .event(.fail(rest.text))
    case .notice: return .event(.notice(rest.text))
    case .mark:
      guard let name = rest.text else { throw mistake(example: "@mark network") }
      return .event(.mark(name))
    case .step:
      guard let step = rest.step() else { throw mistake(example: "@step 2/5") }
      return .event(.enter(step, rest.text))
    case .span:
      guard let span = rest.span() else { throw mistake(example: "@span 10 80") }
      return .event(.enter(span, rest.text))
    case .plan:
      guard let id = rest.taskID(), let weight = rest.weight() else {
        throw mistake(example: "@plan write:3 Write the system")
      }
      return .event(.plan(id: try checked(taskID: id), weight: weight, name: rest.text))
    case .task:
      guard !rest.isAtEnd else { return .event(.selectTask(id: "")) }
      guard let id = rest.taskID(), rest.next != UInt8(ascii: ":"), rest.finishWord(),
        id.utf8.count <= Limits.taskID
      else {
        throw .badTask(
          "@task needs an ID of at most \(Limits.taskID) bytes with no colon, as in '@task write'")
      }
      return .event(.selectTask(id: id, name: rest.text))
    case .skip: return .event(.work(.skip, rest.text))
    case .info:
      // A long row is left out rather than cut, because half a serial number is worse than none.
      guard rest.count <= Limits.infoRow else {
        throw .badArgument(Limits.infoRowTooLong)
      }
      guard let row = readInfo(rest) else { throw mistake(example: "@info NAME: TEXT") }
      return .event(row)
    case .image: return .event(.label(.image, rest.text ?? ""))
    case .qr:
      guard rest.count <= Limits.qrCodeBytes else {
        throw .badArgument(Limits.qrCodeTooLong)
      }
      return .event(.label(.qrCode, rest.text ?? ""))
    case .release: return .directive(.release(connector: rest.text ?? ""))
    case .hide: return .event(.visibility(isHidden: true))
    case .show: return .event(.visibility(isHidden: false))
    case .reset: return .event(.reset)
    case .quit: return .directive(.quit)
    }
  }

  private static func checked(taskID id: String) throws(Mistake) -> String {
    guard id.utf8.count <= Limits.taskID else {
      throw .badArgument(Limits.taskIDTooLong)
    }
    return id
  }

  /// What to tell the user about an unknown word.
  static func complaint(about word: String) -> String {
    let commands = Word.allCases.map { "@" + $0.rawValue }
    let suggestion = ("@" + word).asciiLowercased.suggestion(from: commands)
    return "'@\(word)' is not a line that vitrine knows" + suggestion
  }

  /// Reads the `Name: text` that follows `@info`. The colon and the text may be missing.
  private static func readInfo(_ line: Cursor) -> Event? {
    var afterColon = line
    var afterWideColon = line
    let hasColon = afterColon.skip(past: ":")
    if afterWideColon.skip(past: "："), !hasColon || afterWideColon.index < afterColon.index {
      let name = line.upTo(afterWideColon.index - "：".utf8.count).text
      return name.map { .info(name: $0, text: afterWideColon.text ?? "") }
    }
    guard hasColon else { return line.text.map { .info(name: $0, text: "") } }
    guard startsInsideValue(afterColon) else {
      return line.upTo(afterColon.index - 1).text.map {
        .info(name: $0, text: afterColon.text ?? "")
      }
    }
    var value = afterColon
    while value.index > line.index && !value.peek(-1).isSpace { value.advance(-1) }
    return line.upTo(value.index).text.map { .info(name: $0, text: value.text ?? "") }
  }

  /// Whether the colon just before `rest` belongs to a value, as in `aa:bb:cc`, `http://x` or `12:30`.
  private static func startsInsideValue(_ rest: Cursor) -> Bool {
    var word = rest
    guard word.skipWord() else { return false }
    var before = rest
    before.advance(-1)
    while before.peek(-1).isDigit || before.peek(-1) == UInt8(ascii: ".") { before.advance(-1) }
    let isAfterNumber = before.index < rest.index - 1 && before.peek(-1).isSpace
    let hasMoreColons = rest.upTo(word.index).contains(":")
    var name = rest
    while name.peek(-1) != 0 && !name.peek(-1).isSpace { name.advance(-1) }
    let isHexadecimal =
      rest.index - name.index <= 5
      && name.upTo(rest.index - 1).rest.allSatisfy {
        $0.isDigit || $0.asCapital.isOne(of: "ABCDEF")
      }
    let isPort =
      name.upTo(rest.index).contains(".") && rest.upTo(word.index).rest.allSatisfy { $0.isDigit }
    return (isPort && name.peek(-1).isSpace) || rest.starts(with: "//")
      || (hasMoreColons && isHexadecimal)
      || (isAfterNumber && rest.next.isDigit)
  }
}

extension Cursor {
  /// Reads up to the next space or colon. Returns nil if there is nothing before that.
  package mutating func taskID() -> String? {
    let start = self
    while !isAtEnd && next != UInt8(ascii: ":") {
      var ahead = self
      if ahead.skipSpaces() { break }
      advance()
    }
    return start.upTo(index).text.flatMap { $0.isEmpty ? nil : $0 }
  }

  /// Reads the `:3` or `:2G` after a task's ID. The outer optional is nil if that is mistaken, and
  /// the inner one if there is none.
  fileprivate mutating func weight() -> Double?? {
    skipSpaces()
    guard take(":") else { return .some(nil) }
    // In `@plan a: Download`, the colon only sets the text off.
    if skipSpaces() && !next.isDigit { return .some(nil) }
    var word = self
    word.skipFigure()
    // The text after the weight may start with a letter that is also a unit, but not with `GB` or `MiB`.
    var unit = word
    if unit.skipSpaces(), word.peek(-1).isDigit, unit.next.asCapital.isOne(of: "KMGTP") {
      unit.advance()
      if unit.take(word: "B") || unit.take(word: "iB") { word = unit }
    }
    var figure = upTo(word.index)
    figure.trim()
    var asCount = figure
    var asNumber = figure
    let weight: Double?
    if let count = asCount.groupedInteger(), asCount.isAtEnd {
      weight = count
    } else if let number = asNumber.number(), asNumber.isAtEnd {
      weight = number
    } else {
      weight = figure.size().flatMap { figure.isAtEnd ? $0 : nil }
    }
    guard let weight, weight <= Limits.taskWeight, word.peek(-1).isSpace || word.finishWord() else {
      return nil
    }
    self = word
    return weight
  }

  private mutating func skipFigure() { skip { !$0.isSpace && !$0.isNonASCII } }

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
}
