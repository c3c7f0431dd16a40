extension String {
  /// Makes text that is safe to show from a producer's bytes. It repairs invalid UTF-8, turns tabs
  /// and line feeds into spaces, drops terminal escapes and other control characters, and keeps at most `limit` bytes.
  package init(displayable bytes: ArraySlice<UInt8>, limit: Int) {
    self = bytes.withUnsafeBufferPointer { String(displayable: $0, limit: limit) }
  }

  /// Does the same as `init(displayable:limit:)`, but keeps the line feeds.
  package init(displayableLines bytes: ArraySlice<UInt8>, limit: Int) {
    self = bytes.withUnsafeBufferPointer {
      String(displayable: $0, limit: limit, lineFeedBecomes: "\n")
    }
  }

  /// Does the same as `init(displayableLines:limit:)`, but keeps the tabs too.
  package init(displayableTable bytes: ArraySlice<UInt8>, limit: Int) {
    let cells = bytes.prefix(limit).split(
      separator: UInt8(ascii: "\t"), omittingEmptySubsequences: false)
    self = cells.map { String(displayableLines: $0, limit: limit) }.joined(separator: "\t")
  }

  package init(
    displayable bytes: UnsafeBufferPointer<UInt8>, limit: Int,
    lineFeedBecomes lineBreak: Unicode.Scalar = " "
  ) {
    if String.isPrintableASCII(bytes) {
      self.init(decoding: UnsafeBufferPointer(rebasing: bytes.prefix(limit)), as: UTF8.self)
      return
    }
    self = ""
    var rest = String(decoding: bytes, as: UTF8.self).unicodeScalars[...]
    while let scalar = rest.popFirst() {
      if scalar == "\u{1B}" { String.dropRestOfEscape(&rest) }
      var shown = scalar
      switch scalar {
      case "\t": shown = " "
      case "\n", "\u{2028}", "\u{2029}": shown = lineBreak
      default: guard String.isDisplayable(scalar) else { continue }
      }
      if utf8.count + UTF8.width(shown) > limit { break }
      unicodeScalars.append(shown)
    }
  }

  /// Drops what follows the escape character in a colour, a link or the choice of a character set.
  private static func dropRestOfEscape(_ rest: inout Substring.UnicodeScalarView) {
    switch rest.first {
    case "[": rest = rest.dropFirst().drop { $0 >= " " && $0 < "@" }.dropFirst()
    case "]": rest = rest.dropFirst().drop { $0 >= " " }
    case "(", ")": rest = rest.dropFirst(2)
    case "\\", "7", "8", "c": rest = rest.dropFirst()
    default: break
    }
  }

  /// Returns this text, cleaned and shortened as by `init(displayable:limit:)`.
  package func displayable(limit: Int = Limits.textBytes) -> String {
    String(displayable: Array(utf8)[...], limit: limit)
  }

  /// Whether every byte lies between the space and the tilde.
  private static func isPrintableASCII(_ bytes: UnsafeBufferPointer<UInt8>) -> Bool {
    let space: UInt8 = 0x20
    let printableCount: UInt8 = 95
    // A byte below the space wraps round to a large number, so one comparison tests both ends.
    let misfits: UInt8 = bytes.reduce(0) { found, byte in
      found | (byte &- space < printableCount ? 0 : 1)
    }
    return misfits == 0
  }

  private static func isDisplayable(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar.value {
    // These are the C0 controls, and DEL with the C1 controls.
    case 0..<0x20, 0x7F..<0xA0: false
    // These are the direction overrides, which can make text read as something else.
    case 0x202D...0x202E: false
    // This is the byte order mark.
    case 0xFEFF: false
    default: true
    }
  }
}
