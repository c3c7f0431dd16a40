import Model

/// Reads a line from left to right. A method that does not find its pattern leaves the cursor
/// where it was.
package struct Cursor {
  private let bytes: [UInt8]
  private(set) var index: Int
  private var end: Int

  package init(_ bytes: [UInt8]) {
    self.bytes = bytes
    index = 0
    end = bytes.count
  }

  package var isAtEnd: Bool { index >= end }
  var count: Int { end - index }
  /// The next byte, or 0, which no line holds.
  var next: UInt8 { peek(0) }
  var last: UInt8 { isAtEnd ? 0 : bytes[end - 1] }
  var rest: ArraySlice<UInt8> { bytes[index..<end] }

  func peek(_ offset: Int) -> UInt8 {
    let place = index + offset
    return place >= 0 && place < end ? bytes[place] : 0
  }

  mutating func advance(_ count: Int = 1) { index = max(0, min(index + count, end)) }

  mutating func trim() {
    skipSpaces()
    while last.isSpace { end -= 1 }
  }

  /// Whether there were any.
  @discardableResult
  mutating func skipSpaces() -> Bool { skip { $0.isSpace } > 0 }

  @discardableResult
  @inline(__always)
  mutating func skip(while isWanted: (UInt8) -> Bool) -> Int {
    let start = index
    while index < end && isWanted(bytes[index]) { index += 1 }
    return index - start
  }

  /// Skips bytes that are among the ASCII `characters`.
  @discardableResult
  mutating func skip(anyOf characters: StaticString) -> Int {
    skip { $0.isOne(of: characters) }
  }

  /// Skips up to the next space.
  @discardableResult
  mutating func skipWord() -> Bool { skip { !$0.isSpace } > 0 }

  func starts(with literal: StaticString) -> Bool {
    next == literal.utf8Start[0] && matches(literal)
  }

  private func matches(_ literal: StaticString) -> Bool {
    let length = literal.utf8CodeUnitCount
    guard length <= count else { return false }
    for offset in 0..<length where bytes[index + offset] != literal.utf8Start[offset] {
      return false
    }
    return true
  }

  @discardableResult
  mutating func take(_ literal: StaticString) -> Bool {
    guard starts(with: literal) else { return false }
    index += literal.utf8CodeUnitCount
    return true
  }

  /// Takes `word` only where a space or the end follows it.
  mutating func take(word: StaticString) -> Bool {
    guard next == word.utf8Start[0] else { return false }
    let following = peek(word.utf8CodeUnitCount)
    guard following == 0 || following.isSpace, take(word) else { return false }
    skipSpaces()
    return true
  }

  /// Moves to just after the next `literal`.
  mutating func skip(past literal: StaticString) -> Bool {
    let start = index
    while index < end {
      if take(literal) { return true }
      index += 1
    }
    index = start
    return false
  }

  func contains(_ literal: StaticString) -> Bool {
    var search = self
    return search.skip(past: literal)
  }

  /// What lies between here and `later`.
  func upTo(_ later: Int) -> Cursor {
    var part = self
    part.end = max(index, min(end, later))
    return part
  }

  /// The rest of the line as text that is safe to show; nil where there is none.
  var text: String? {
    var trimmed = self
    trimmed.trim()
    return trimmed.isAtEnd ? nil : String(displayable: trimmed.rest, limit: Limits.text)
  }
}

extension UInt8 {
  var isDigit: Bool { self &- 48 < 10 }
  var isSpace: Bool { self == 32 || self == 9 }
  /// An ASCII letter, or a part of any other character.
  var isLetter: Bool { (self | 32) &- 97 < 26 || self >= 0x80 }

  func isOne(of characters: StaticString) -> Bool {
    characters.withUTF8Buffer { $0.contains(self) }
  }
}
