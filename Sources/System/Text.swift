import CSystem

// These operations work on UTF-8 bytes, because all separators are ASCII and `Character` is slow
// and adds much code.
extension String {
  /// Decodes UTF-8, and puts U+FFFD in place of any invalid bytes.
  package init(bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  /// The text without the spaces, tabs, line breaks and other C0 controls at either end.
  package var trimmed: String {
    func isBlank(_ byte: UInt8?) -> Bool { byte.map { $0 <= UInt8(ascii: " ") } ?? false }
    guard isBlank(utf8.first) || isBlank(utf8.last) else { return self }
    var bytes = Array(utf8).drop(while: isBlank)
    while isBlank(bytes.last) { bytes.removeLast() }
    return String(bytes: bytes)
  }

  /// The text with the letters A to Z in lower case. Other letters stay as they are.
  package var asciiLowercased: String {
    let lowercased = utf8.map { byte in
      let isUppercase = byte >= UInt8(ascii: "A") && byte <= UInt8(ascii: "Z")
      return isUppercase ? byte - UInt8(ascii: "A") + UInt8(ascii: "a") : byte
    }
    return String(bytes: lowercased)
  }

  package func starts(withText prefix: String) -> Bool { utf8.starts(with: prefix.utf8) }

  /// Whether `part` occurs in the text. Both count only up to a NUL.
  package func contains(text part: String) -> Bool {
    withCString { whole in part.withCString { strstr(whole, $0) != nil } }
  }

  /// The text after `prefix`, or nil if the text does not start with it.
  package func removing(prefix: String) -> String? {
    guard starts(withText: prefix) else { return nil }
    return String(bytes: utf8.dropFirst(prefix.utf8.count))
  }

  /// The text before `suffix`, or nil if the text does not end with it.
  package func removing(suffix: String) -> String? {
    guard utf8.reversed().starts(with: suffix.utf8.reversed()) else { return nil }
    return String(bytes: utf8.dropLast(suffix.utf8.count))
  }

  /// Splits the text at each of the ASCII `separators`, trims the pieces, and drops the empty ones.
  package func fields(separatedBy separators: String) -> [String] {
    let separatorBytes = Array(separators.utf8)
    let pieces = Array(utf8).split { separatorBytes.contains($0) }
    return pieces.map { String(bytes: $0).trimmed }.filter { !$0.isEmpty }
  }

  /// The text on either side of the first `separator`, or nil if the separator does not occur.
  package func cut(at separator: String) -> (before: String, after: String)? {
    let bytes = Array(utf8)
    let found = bytes.withUnsafeBytes { whole -> Int? in
      guard let base = whole.baseAddress else { return nil }
      return memmem(base, whole.count, separator, separator.utf8.count).map {
        UnsafeRawPointer($0) - base
      }
    }
    guard let start = found else { return nil }
    let end = start + separator.utf8.count
    return (String(bytes: bytes[..<start]), String(bytes: bytes[end...]))
  }

  /// The text with `new` in place of every occurrence of `old`.
  package func replacingText(_ old: String, with new: String) -> String {
    var rest = Array(utf8)[...]
    var result = [UInt8]()
    let wanted = Array(old.utf8)
    while let byte = rest.first {
      let isMatch = byte == wanted.first && rest.starts(with: wanted)
      if isMatch {
        result += new.utf8
      } else {
        result.append(byte)
      }
      rest = rest.dropFirst(isMatch ? wanted.count : 1)
    }
    return String(bytes: result)
  }

  /// The text in which a backslash and an n have become a line break, and two backslashes one.
  package var withEscapedBreaks: String {
    let backslash = UInt8(ascii: "\\")
    var rest = Array(utf8)[...]
    var result = [UInt8]()
    while let byte = rest.popFirst() {
      let isBreak = byte == backslash && rest.first == UInt8(ascii: "n")
      if isBreak || (byte == backslash && rest.first == backslash) { rest = rest.dropFirst() }
      result.append(isBreak ? UInt8(ascii: "\n") : byte)
    }
    return String(bytes: result).trimmed
  }

  /// The first `length` Unicode scalars, followed by "…" if there are more.
  ///
  /// A message quotes text in this form, so that the text cannot crowd out the message's end.
  package func abridged(to length: Int = 200) -> String {
    guard utf8.count > length else { return self }
    let start = unicodeScalars.prefix(length)
    return start.endIndex == endIndex ? self : String(start) + "…"
  }

  /// The text followed by enough spaces to make it at least `width` bytes long.
  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(0, width - utf8.count))
  }
}

extension UInt8 {
  package var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
}

/// Returns six hexadecimal digits at most, which stand for a text in a stored file.
package func checksum(of bytes: [UInt8]) -> String {
  String(bytes.reduce(UInt32(0)) { ($0 &* 31 &+ UInt32($1)) & 0xFF_FFFF }, radix: 16)
}
