import System

/// A `key = value` from a file, the kernel command line or a flag, not yet understood.
package struct Assignment {
  /// In lower case.
  let key: String
  let value: String
  /// Where it stands, for messages: "FILE:LINE", or the flag.
  let origin: String
  /// The folder of its file. Only a file has quotes and comments.
  var folder: String?

  package init(key: String, value: String, origin: String, folder: String? = nil) {
    // The kernel treats the two alike on its command line.
    self.key = key.trimmed.asciiLowercased.replacingText("_", with: "-")
    self.value = value.trimmed
    self.origin = origin
    self.folder = folder
  }

  /// What the value may be, once quotes and a comment are off; the likeliest first. A `#` may
  /// start a comment or a colour, and only the key's type can tell.
  func readings(asFreeText isFreeText: Bool) -> [String] {
    if folder == nil { return [isFreeText ? value : value.unquoted] }
    if let (quoted, rest) = value.quotedStart,
      rest.isEmpty || "#;".utf8.contains(rest.utf8.first ?? 0)
    {
      return [quoted]
    }
    let bytes = Array(value.utf8)
    let marks = bytes.indices.filter { "#;".utf8.contains(bytes[$0]) }
    if !isFreeText {
      return ([bytes.count] + marks.prefix(16).reversed()).map {
        String(bytes: bytes[..<$0]).trimmed
      }
    }
    let comment = marks.first { index in
      // "Build #5" is text.
      let isNumber = bytes[index...].dropFirst().first.map { $0 &- 48 < 10 } ?? false
      return (index == 0 || bytes[index - 1] <= 32)
        && !(bytes[index] == UInt8(ascii: "#") && isNumber)
    }
    return [String(bytes: bytes[..<(comment ?? bytes.count)]).trimmed]
  }

  /// The `vitrine.section.key=value` words of a kernel command line.
  static func all(inKernelCommandLine line: String) -> [Assignment] {
    var isQuoted = false
    let separated = line.utf8.compactMap { byte -> UInt8? in
      guard byte != UInt8(ascii: "\"") else {
        isQuoted.toggle()
        return nil
      }
      return byte <= 32 && !isQuoted ? 10 : byte
    }
    return String(bytes: separated).fields(separatedBy: "\n").compactMap { word in
      guard let (key, value) = word.removing(prefix: "vitrine.")?.cut(at: "=") else { return nil }
      return Assignment(key: key, value: value, origin: "kernel command line")
    }
  }
}

extension String {
  /// The text inside the quotes that this starts with, and what follows them.
  fileprivate var quotedStart: (quoted: String, rest: String)? {
    for (opening, closing) in [("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"), ("„", "“")] {
      if let (quoted, rest) = removing(prefix: opening)?.cut(at: closing) {
        return (quoted, rest.trimmed)
      }
    }
    return nil
  }

  var unquoted: String { quotedStart.flatMap { $0.rest.isEmpty ? $0.quoted : nil } ?? self }
}
