// These work on UTF-8, because the separators are ASCII and `Character` is slow and large.
extension String {
  package init(bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  package var trimmed: String {
    var bytes = utf8.drop { $0 <= 32 }
    while let last = bytes.last, last <= 32 { bytes = bytes.dropLast() }
    return bytes.count == utf8.count ? self : String(bytes: bytes)
  }

  package var asciiLowercased: String {
    String(bytes: utf8.map { $0 >= 65 && $0 <= 90 ? $0 + 32 : $0 })
  }

  package func starts(withText prefix: String) -> Bool { utf8.starts(with: prefix.utf8) }

  package func removing(prefix: String) -> String? {
    starts(withText: prefix) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  package func removing(suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed())
      ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }

  /// Split at each of the ASCII `separators`, trimmed, without the empty ones.
  package func fields(separatedBy separators: String) -> [String] {
    Array(utf8).split { separators.utf8.contains($0) }.map { String(bytes: $0).trimmed }
      .filter { !$0.isEmpty }
  }

  /// The text on either side of the first `separator`.
  package func cut(at separator: String) -> (before: String, after: String)? {
    let bytes = Array(utf8)
    let wanted = Array(separator.utf8)
    guard let start = bytes.indices.first(where: { bytes[$0...].starts(with: wanted) }) else {
      return nil
    }
    return (String(bytes: bytes[..<start]), String(bytes: bytes[(start + wanted.count)...]))
  }

  package func replacingText(_ old: String, with new: String) -> String {
    var rest = Array(utf8)[...]
    var result = [UInt8]()
    let wanted = Array(old.utf8)
    while let byte = rest.first {
      let isMatch = byte == wanted.first && rest.starts(with: wanted)
      if isMatch { result += new.utf8 } else { result.append(byte) }
      rest = rest.dropFirst(isMatch ? wanted.count : 1)
    }
    return String(bytes: result)
  }

  /// For quoting in a message, whose end must not be crowded out.
  package func abridged(to length: Int = 200) -> String {
    let start = unicodeScalars.prefix(length)
    return start.endIndex == endIndex ? self : String(start) + "…"
  }

  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(0, width - utf8.count))
  }
}
