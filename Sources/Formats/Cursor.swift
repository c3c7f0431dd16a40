import Model

/// A position in a line of bytes, from which the line is read from left to right.
///
/// A method that does not find its pattern returns false or nil and leaves the cursor where it
/// was, unless its comment says otherwise. To look ahead, read from a copy of the cursor.
///
/// A cursor does not own its bytes, so it must not be stored for later. If it owned them, counting
/// the references of its many copies would take half of the decoder's time.
package struct Cursor {
  private let bytes: UnsafeBufferPointer<UInt8>
  /// The offset of the next byte from the start of the line.
  private(set) var index: Int
  /// The offset at which reading stops.
  private var end: Int

  init(_ bytes: UnsafeBufferPointer<UInt8>) {
    self.bytes = bytes
    index = 0
    end = bytes.count
  }

  /// Calls `body` with a cursor at the start of `bytes`, which is valid only during that call.
  package static func over<Result>(_ bytes: [UInt8], _ body: (inout Cursor) -> Result) -> Result {
    bytes.withUnsafeBufferPointer { buffer in
      var cursor = Cursor(buffer)
      return body(&cursor)
    }
  }

  /// Returns the bytes as trimmed text that is safe to show, or nil if they are blank.
  static func text(of bytes: [UInt8]) -> String? { over(bytes) { $0.text } }

  package var isAtEnd: Bool { index >= end }

  /// The number of bytes that are left to read.
  var count: Int { end - index }

  /// The next byte. At the end it is 0, which no line contains.
  var next: UInt8 { peek(0) }

  /// The last byte that is left to read, or 0 at the end.
  var last: UInt8 { isAtEnd ? 0 : bytes[end - 1] }

  /// The bytes that are left to read.
  var rest: UnsafeBufferPointer<UInt8> { UnsafeBufferPointer(rebasing: bytes[index..<end]) }

  /// The rest of the line as trimmed text that is safe to show, or nil if the rest is blank.
  var text: String? {
    var trimmed = self
    trimmed.trim()
    return trimmed.isAtEnd ? nil : String(displayable: trimmed.rest, limit: Limits.textBytes)
  }

  /// Returns the byte at `offset` from the next one, or 0 if that is outside the line. A negative
  /// offset looks back.
  func peek(_ offset: Int) -> UInt8 {
    let place = index + offset
    return place >= 0 && place < end ? bytes[place] : 0
  }

  /// Returns a cursor over the bytes from here up to, but not including, the index `later`.
  func upTo(_ later: Int) -> Cursor {
    var part = self
    part.end = max(index, min(end, later))
    return part
  }

  // MARK: Skipping

  mutating func advance(_ count: Int = 1) {
    index = max(0, min(index + count, end))
  }

  /// Drops the spaces of every kind at both ends.
  mutating func trim() {
    skipSpaces()
    while true {
      while last.isSpace { end -= 1 }
      guard last.isNonASCII,
        let length = Cursor.oddSpaceLengths.first(where: { oddSpaceLength(at: count - $0) == $0 }),
        length <= count
      else { return }
      end -= length
    }
  }

  /// Skips bytes for as long as `isWanted` accepts them, and returns how many it skipped.
  @discardableResult
  @inline(__always)
  mutating func skip(while isWanted: (UInt8) -> Bool) -> Int {
    let start = index
    while index < end && isWanted(bytes[index]) { index += 1 }
    return index - start
  }

  /// Skips bytes that are among the ASCII `characters`, and returns how many it skipped.
  @discardableResult
  mutating func skip(anyOf characters: StaticString) -> Int {
    skip { $0.isOne(of: characters) }
  }

  /// Skips spaces of every kind, and returns whether there were any.
  @discardableResult
  mutating func skipSpaces() -> Bool {
    let start = index
    skip { $0.isSpace }
    if next.isNonASCII { skipOddSpaces() }
    return index > start
  }

  @inline(never)
  private mutating func skipOddSpaces() {
    while let length = oddSpaceLength(at: 0) {
      index += length
      skip { $0.isSpace }
    }
  }

  private static var oddSpaceLengths: ClosedRange<Int> { 2...3 }

  /// The number of bytes of the space beyond ASCII that starts at `offset`, or nil if none does.
  private func oddSpaceLength(at offset: Int) -> Int? {
    switch (peek(offset), peek(offset + 1), peek(offset + 2)) {
    // This is the no-break space in UTF-8.
    case (0xC2, 0xA0, _): 2
    // These are the spaces from an em down to no width, and the narrow no-break space.
    case (0xE2, 0x80, 0x80...0x8B), (0xE2, 0x80, 0xAF): 3
    // These are the mathematical space and the ideographic space.
    case (0xE2, 0x81, 0x9F), (0xE3, 0x80, 0x80): 3
    default: nil
    }
  }

  /// Skips the invisible marks that editors put around Latin letters and digits in right-to-left text.
  @inline(never)
  mutating func skipDirectionMarks() {
    while true {
      switch (peek(0), peek(1), peek(2)) {
      case (0xD8, 0x9C, _): index += 2
      case (0xE2, 0x80, 0x8E...0x8F), (0xE2, 0x80, 0xAA...0xAC), (0xE2, 0x81, 0xA6...0xA9):
        index += 3
      default: return
      }
    }
  }

  /// Skips to the next space or tab, and returns whether the cursor moved.
  @discardableResult
  mutating func skipWord() -> Bool {
    skip { !$0.isSpace } > 0
  }

  /// Moves to just after the next occurrence of `literal`, and returns whether there was one.
  mutating func skip(past literal: StaticString) -> Bool {
    let start = index
    while index < end {
      if take(literal) { return true }
      index += 1
    }
    index = start
    return false
  }

  /// Moves past a label in any language, which ends with an ASCII or a full-width colon. Returns
  /// whether there was one.
  mutating func skipLabel() -> Bool {
    skip(past: ":") || skip(past: "：")
  }

  // MARK: Matching

  func starts(with literal: StaticString) -> Bool {
    next == literal.utf8Start[0] && matches(literal)
  }

  func contains(_ literal: StaticString) -> Bool {
    var search = self
    return search.skip(past: literal)
  }

  /// Moves past `literal` if it comes next, and returns whether it did.
  @discardableResult
  mutating func take(_ literal: StaticString) -> Bool {
    guard starts(with: literal) else { return false }
    index += literal.utf8CodeUnitCount
    return true
  }

  /// Moves past `word` and the spaces after it, and returns whether it did. The word counts only
  /// if a space or the end of the line follows it.
  mutating func take(word: StaticString) -> Bool {
    guard starts(with: word) else { return false }
    var ahead = self
    ahead.advance(word.utf8CodeUnitCount)
    guard ahead.finishWord() else { return false }
    self = ahead
    return true
  }

  /// Returns whether a word ends here, and skips any spaces after it.
  mutating func finishWord() -> Bool {
    if next.isNonASCII { skipDirectionMarks() }
    return isAtEnd || skipSpaces()
  }

  private func matches(_ literal: StaticString) -> Bool {
    let length = literal.utf8CodeUnitCount
    guard length <= count else { return false }
    for offset in 0..<length where bytes[index + offset] != literal.utf8Start[offset] {
      return false
    }
    return true
  }
}
