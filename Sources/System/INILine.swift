/// One line of an INI file that is neither blank nor a comment. The settings, Plymouth's themes and
/// systemd's requests for passwords are all read through this.
package struct INILine {
  package enum Content {
    /// `isClosed` is false if the closing bracket is missing.
    case heading(String, isClosed: Bool)
    /// The line is `key = value` or `key: value`.
    case pair(key: String, value: String)
    case other
  }

  /// The first line of a file has the number 1.
  package let number: Int
  package let text: String
  /// Bytes that are not UTF-8 have been replaced in the text.
  package let isUTF8: Bool

  package static func lines(of bytes: [UInt8]) -> [INILine] {
    // A file without any line feed may end its lines with CR alone.
    let lineFeed = UInt8(ascii: "\n")
    let lineEnd = bytes.contains(lineFeed) ? lineFeed : UInt8(ascii: "\r")
    var lines: [INILine] = []
    for (index, raw) in bytes.split(separator: lineEnd, omittingEmptySubsequences: false)
      .enumerated()
    {
      let decoded = String(bytes: raw)
      let text = decoded.withoutInvisibleEdges
      guard let first = text.utf8.first, !first.isCommentMark else { continue }
      lines.append(INILine(number: index + 1, text: text, isUTF8: decoded.utf8.elementsEqual(raw)))
    }
    return lines
  }

  /// Returns the pairs of a file whose other lines are of no interest, each with its section.
  package static func pairs(of bytes: [UInt8]) -> [(section: String, key: String, value: String)] {
    var section = ""
    var pairs: [(section: String, key: String, value: String)] = []
    for line in lines(of: bytes) {
      switch line.content {
      case .heading(let name, _): section = name
      case .pair(let key, let value): pairs.append((section, key, value))
      case .other: break
      }
    }
    return pairs
  }

  package var content: Content {
    if let heading = text.removing(prefix: "[") {
      let inBrackets = heading.cut(at: "]")?.before
      return .heading((inBrackets ?? heading).trimmed, isClosed: inBrackets != nil)
    }
    guard let separator = text.utf8.firstIndex(where: { "=:".utf8.contains($0) }) else {
      return .other
    }
    return .pair(
      key: String(bytes: text.utf8[..<separator]).withoutInvisibleEdges,
      value: String(bytes: text.utf8[separator...].dropFirst()).withoutInvisibleEdges)
  }
}

extension String {
  /// This text trimmed of white space, and of the invisible characters that editors and web pages
  /// leave behind.
  fileprivate var withoutInvisibleEdges: String {
    // Without this, the rest of a terminal's colour code would be taken for text.
    let escape: Unicode.Scalar = "\u{1B}"
    let noBreakSpace: Unicode.Scalar = "\u{A0}"
    let byteOrderMark: Unicode.Scalar = "\u{FEFF}"
    let zeroWidthSpace: Unicode.Scalar = "\u{200B}"
    func isInvisible(_ scalar: Unicode.Scalar) -> Bool {
      (scalar <= " " && scalar != escape) || scalar == noBreakSpace || scalar == byteOrderMark
        || scalar == zeroWidthSpace
    }
    var scalars = unicodeScalars.drop(while: isInvisible)
    while let last = scalars.last, isInvisible(last) { scalars = scalars.dropLast() }
    return String(scalars)
  }
}

extension UInt8 {
  /// Whether this byte is `#` or `;`, either of which can start a comment in a settings file.
  package var isCommentMark: Bool { self == UInt8(ascii: "#") || self == UInt8(ascii: ";") }
}
