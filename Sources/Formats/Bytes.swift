/// The ASCII control characters that have a meaning in a producer's output.
enum ControlByte {
  static let null: UInt8 = 0x00
  static let startOfHeading: UInt8 = 0x01
  static let startOfText: UInt8 = 0x02
  static let bell: UInt8 = 0x07
  static let backspace: UInt8 = 0x08
  static let tab: UInt8 = 0x09
  static let lineFeed: UInt8 = 0x0A
  static let carriageReturn: UInt8 = 0x0D
  static let escape: UInt8 = 0x1B
}

extension UInt8 {
  /// The bit in which a lower-case ASCII letter differs from its capital.
  private static var letterCaseBit: UInt8 { 0x20 }

  /// The number from 0 to 9 that this byte stands for. The byte must be a digit.
  var digitValue: Double { Double(self - UInt8(ascii: "0")) }

  /// Whether this byte is a space or a tab.
  var isSpace: Bool { self == UInt8(ascii: " ") || self == ControlByte.tab }

  /// Whether this byte is one of the control characters that come before the space in ASCII.
  var isBelowSpace: Bool { self < UInt8(ascii: " ") }

  /// Whether this byte is a part of a UTF-8 character beyond ASCII.
  var isNonASCII: Bool { self >= 0x80 }

  /// Whether this byte is an ASCII letter, or a part of any character beyond ASCII.
  var isLetter: Bool { asCapital &- UInt8(ascii: "A") < 26 || isNonASCII }

  /// The capital of this ASCII letter. Any other byte gives a byte that is not an ASCII letter.
  var asCapital: UInt8 { self & ~UInt8.letterCaseBit }

  /// Whether this byte is among the ASCII `characters`.
  func isOne(of characters: StaticString) -> Bool {
    characters.withUTF8Buffer { $0.contains(self) }
  }
}
