/// Keeps UTF-16 from being misread. Its zero bytes end records, so `42` would be 4 and then 2.
struct UTF16Guard {
  static var message: String {
    "the input is UTF-16, which is passed over; convert it with 'iconv -f UTF-16 -t UTF-8'"
  }

  /// Between two zero bytes of UTF-16 there is one character, or a byte-order mark and a character.
  private static let longestFragment = 3
  /// A line's end is looked for in this many bytes.
  private static let searchedLength = 512

  private var hasSeenUTF16 = false

  /// Looks at bytes that start a line. Returns true the first time that they are UTF-16.
  mutating func detects(_ bytes: ArraySlice<UInt8>) -> Bool {
    guard !hasSeenUTF16 else { return false }
    let start = bytes.prefix(UTF16Guard.searchedLength)
    // The bytes of the byte-order mark never occur in UTF-8.
    let hasMark = start.starts(with: [0xFF, 0xFE]) || start.starts(with: [0xFE, 0xFF])
    hasSeenUTF16 = hasMark || UTF16Guard.isUnmarkedUTF16(start)
    return hasSeenUTF16
  }

  /// Whether a record is only a fragment of UTF-16.
  func rejects(_ record: Record) -> Bool {
    hasSeenUTF16 && record.ending == .null && record.line.count <= UTF16Guard.longestFragment
  }

  /// Whether the first two characters each have a zero byte, and so has a line's end. A producer
  /// that ends one-digit numbers with NUL has no such line ends.
  private static func isUnmarkedUTF16(_ bytes: ArraySlice<UInt8>) -> Bool {
    let twoCharacters = 4
    let zeros = bytes.prefix(twoCharacters).map { $0 == ControlByte.null }
    guard zeros == [false, true, false, true] || zeros == [true, false, true, false] else {
      return false
    }
    return zip(bytes, bytes.dropFirst()).contains { first, second in
      first == ControlByte.null
        && (second == ControlByte.lineFeed || second == ControlByte.carriageReturn)
    }
  }
}
