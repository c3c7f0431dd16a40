import Model

/// Turns the bytes that a terminal sends into presses, one byte at a time, and keeps none of them.
///
/// Esc alone is the same byte that an arrow key's sequence starts with. So after that byte
/// `isUndecided` is true, and the owner calls `giveUpWaiting` if no other follows at once.
package struct KeyDecoder {
  private enum Phase {
    case plain
    case afterEscape
    /// `ESC [` or `ESC O` has come.
    case sequenceStart
    case sequenceMiddle
  }

  private static let escape: UInt8 = 0x1B
  private static let finalBytes = UInt8(ascii: "@")...UInt8(ascii: "~")

  private var phase = Phase.plain
  private var wasCarriageReturn = false

  package init() {}

  package var isUndecided: Bool { phase != .plain }

  package mutating func take(_ byte: UInt8) -> Press? {
    // Some serial terminals send both CR and LF for Enter.
    let isSecondHalfOfEnter = wasCarriageReturn && byte == UInt8(ascii: "\n")
    wasCarriageReturn = byte == UInt8(ascii: "\r")
    switch (phase, byte) {
    case (.plain, KeyDecoder.escape): phase = .afterEscape
    case (.plain, _): return isSecondHalfOfEnter ? nil : Press(typed: byte)
    case (.afterEscape, UInt8(ascii: "[")), (.afterEscape, UInt8(ascii: "O")):
      phase = .sequenceStart
    case (.afterEscape, KeyDecoder.escape): return .escape
    case (.afterEscape, _):
      // Linux's console sends Shift+Tab as Esc and Tab. Alt with another key means nothing.
      phase = .plain
      return byte == UInt8(ascii: "\t") ? .previous : .other
    // Linux's console sends F1 to F5 as `ESC [ [` and a letter.
    case (.sequenceStart, UInt8(ascii: "[")): phase = .sequenceMiddle
    case (_, KeyDecoder.finalBytes):
      let press = phase == .sequenceStart ? KeyDecoder.press(endingWith: byte) : .other
      phase = .plain
      return press
    default: phase = .sequenceMiddle
    }
    return nil
  }

  package mutating func giveUpWaiting() -> Press? {
    defer { phase = .plain }
    return phase == .afterEscape ? .escape : nil
  }

  private static func press(endingWith byte: UInt8) -> Press {
    switch byte {
    case UInt8(ascii: "A"): .arrow(.up)
    case UInt8(ascii: "B"): .arrow(.down)
    case UInt8(ascii: "C"): .arrow(.right)
    case UInt8(ascii: "D"): .arrow(.left)
    case UInt8(ascii: "Z"): .previous
    default: .other
    }
  }
}
