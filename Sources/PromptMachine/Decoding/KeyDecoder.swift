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
    /// It has had digits or semicolons.
    case sequenceMiddle
    /// Linux's console sends F1 to F5 as `ESC [ [` and a letter.
    case functionKey
    /// A terminal is telling something of itself, in a text that ends with a bell or with `ESC \`.
    case report
  }

  private static let escape: UInt8 = 0x1B
  private static let bell: UInt8 = 0x07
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
    case (.afterEscape, UInt8(ascii: "]")), (.afterEscape, UInt8(ascii: "P")): phase = .report
    case (.afterEscape, _):
      // Linux's console sends Shift+Tab as Esc and Tab. Alt with another key means nothing.
      phase = .plain
      return byte == UInt8(ascii: "\t") ? .previous : nil
    case (.report, KeyDecoder.escape): phase = .afterEscape
    case (.report, _): if byte == KeyDecoder.bell { phase = .plain }
    case (.sequenceStart, UInt8(ascii: "[")): phase = .functionKey
    case (_, KeyDecoder.finalBytes):
      defer { phase = .plain }
      return phase == .functionKey ? .other : press(endingWith: byte)
    default: phase = .sequenceMiddle
    }
    return nil
  }

  package mutating func giveUpWaiting() -> Press? {
    defer { phase = .plain }
    return phase == .afterEscape ? .escape : nil
  }

  /// Returns nil for a terminal's own report, such as that of the cursor's position.
  private func press(endingWith byte: UInt8) -> Press? {
    let hasNumbers = phase == .sequenceMiddle
    switch Unicode.Scalar(byte) {
    case "A" where !hasNumbers: return .arrow(.up)
    case "B" where !hasNumbers: return .arrow(.down)
    case "C" where !hasNumbers: return .arrow(.right)
    case "D" where !hasNumbers: return .arrow(.left)
    case "Z": return .previous
    case "R" where hasNumbers: return nil
    case "A"..."H", "P"..."S", "~": return .other
    default: return nil
    }
  }
}
