import Formats
import System

struct Token {
  enum Kind: Equatable {
    case number(Double)
    case text([UInt8])
    /// A name or a keyword.
    case word(String)
    case symbol(String)
    case end
  }

  let kind: Kind
  let line: Int
}

/// Cuts a script into tokens.
struct Tokenizer {
  private static var pairs: [String] {
    "++ -- == != <= >= && || += -= *= /= %= |=".fields(separatedBy: " ")
  }

  private var rest: ArraySlice<UInt8>
  private var line = 1

  static func tokens(of source: [UInt8]) throws(Failure) -> [Token] {
    let byteOrderMark = "\u{FEFF}".utf8
    var reader = Tokenizer(
      rest: source.dropFirst(source.starts(with: byteOrderMark) ? byteOrderMark.count : 0))
    let pairs = pairs
    var tokens: [Token] = []
    while tokens.last?.kind != .end {
      try reader.skipSpaceAndComments()
      tokens.append(Token(kind: try reader.next(pairs), line: reader.line))
    }
    return tokens
  }

  private mutating func next(_ pairs: [String]) throws(Failure) -> Token.Kind {
    guard let first = rest.first else { return .end }
    if first.isDigit {
      var digits = take { $0.isDigit }
      if skip(".") { digits += "." + take { $0.isDigit } }
      return .number(digits.number ?? .infinity)
    }
    if first.startsWord { return .word(take { $0.startsWord || $0.isDigit }) }
    if skip("\"") { return .text(try restOfText()) }
    for pair in pairs where skip(pair) { return .symbol(pair) }
    rest.removeFirst()
    return .symbol(String(bytes: [first]))
  }

  private mutating func restOfText() throws(Failure) -> [UInt8] {
    var text: [UInt8] = []
    while var byte = rest.popFirst(), byte != UInt8(ascii: "\n") {
      if byte == UInt8(ascii: "\"") { return text }
      if byte == UInt8(ascii: "\\"), let escaped = rest.popFirst() {
        byte = escaped == UInt8(ascii: "n") ? UInt8(ascii: "\n") : escaped
      }
      text.append(byte)
    }
    throw Failure("line \(line): a text has no closing quote")
  }

  private mutating func skipSpaceAndComments() throws(Failure) {
    while let first = rest.first {
      if first <= UInt8(ascii: " ") {
        skipByte()
      } else if skip("#") || skip("//") {
        rest = rest.drop { $0 != UInt8(ascii: "\n") }
      } else if skip("/*") {
        try skipRestOfComment()
      } else {
        return
      }
    }
  }

  /// Such comments can stand inside each other.
  private mutating func skipRestOfComment() throws(Failure) {
    let firstLine = line
    var open = 1
    while open > 0 {
      guard !rest.isEmpty else { throw Failure("line \(firstLine): a comment has no end") }
      if skip("*/") {
        open -= 1
      } else if skip("/*") {
        open += 1
      } else {
        skipByte()
      }
    }
  }

  private mutating func skipByte() {
    if rest.popFirst() == UInt8(ascii: "\n") { line += 1 }
  }

  private mutating func skip(_ start: String) -> Bool {
    guard rest.starts(with: start.utf8) else { return false }
    rest.removeFirst(start.utf8.count)
    return true
  }

  private mutating func take(while belongs: (UInt8) -> Bool) -> String {
    let taken = rest.prefix(while: belongs)
    rest.removeFirst(taken.count)
    return String(bytes: taken)
  }
}

extension UInt8 {
  fileprivate var startsWord: Bool {
    let lowercase = self | 0x20
    return (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(lowercase) || self == UInt8(ascii: "_")
  }
}
