import System

/// A `key = value` from a file, the kernel command line or a flag, whose value is not parsed yet.
package struct Assignment {
  /// The most comment marks in one value that are tried as the start of a comment.
  private static let commentMarkLimit = 16

  /// The name of a key that counts only in one state starts with this, as in `when.done.bar.color`.
  static var statePrefix: String { "when." }

  /// The key's full name, in lower case and with hyphens for underscores.
  package let key: String
  /// The key as it was typed.
  let spelling: String
  package let value: String
  /// Where the assignment stands, for messages. This is "FILE:LINE" or the flag, for example.
  package let origin: String
  /// The folder of the file that holds the assignment, or nil if it is not from a file.
  var folder: String?

  package init(key: String, value: String, origin: String, folder: String? = nil) {
    // The kernel treats underscores and hyphens alike on its command line.
    self.key = key.trimmed.asciiLowercased.replacingText("_", with: "-")
    spelling = key.trimmed
    self.value = value.trimmed
    self.origin = origin
    self.folder = folder
  }

  /// The state's name and the plain assignment, or nil if the key counts in every state.
  var inOneState: (state: String, assignment: Assignment)? {
    guard let rest = key.removing(prefix: Assignment.statePrefix) else { return nil }
    let (state, plainKey) = rest.cut(at: ".") ?? (rest, "")
    let spelled = String(bytes: spelling.utf8.suffix(plainKey.utf8.count))
    return (state, Assignment(key: spelled, value: value, origin: origin, folder: folder))
  }

  /// The NAME of a key `info.NAME`, as it was typed, or nil for any other key.
  var nameOfFact: String? {
    guard let (section, name) = spelling.cut(at: "."), section.asciiLowercased == "info" else {
      return nil
    }
    return name.trimmed.isEmpty ? nil : name.trimmed
  }

  /// Returns what the value may be without its quotes and its comment, the likeliest first. There
  /// is always at least one reading.
  ///
  /// A `#` may start a comment or a colour, and only the key's kind can tell which. So the value is
  /// offered whole, and then cut at each `#` or `;` from the last to the first. The key takes the
  /// first reading that it can parse. Free text would parse in any form, so it has one reading:
  ///
  ///     Value in a file       Free text   Readings
  ///     #111, #222 # dusk     no          "#111, #222 # dusk", "#111, #222", "#111,", ""
  ///     Build #5 ; nightly    yes         "Build #5"
  ///     "a # b" # note        either      "a # b"
  ///
  /// Only a file has comments, and only in a file does free text lose its quotes.
  func readings(asFreeText isFreeText: Bool) -> [String] {
    let isFromFile = folder != nil
    guard isFromFile else { return [isFreeText ? value : value.unquoted] }
    if let (quoted, rest) = value.leadingQuotation {
      let isOnlyCommentLeft = rest.utf8.first?.isCommentMark ?? true
      if isOnlyCommentLeft { return [quoted] }
    }

    let bytes = Array(value.utf8)
    let marks = bytes.indices.filter { bytes[$0].isCommentMark }
    if isFreeText {
      let comment = marks.first { Assignment.startsComment(at: $0, inFreeText: bytes) }
      return [String(bytes: bytes[..<(comment ?? bytes.count)]).trimmed]
    }
    let ends = [bytes.count] + marks.prefix(Assignment.commentMarkLimit).reversed()
    return ends.map { String(bytes: bytes[..<$0]).trimmed }
  }

  /// A warning if the value is valid, but probably does not mean what its author thinks.
  func doubt(asFreeText isFreeText: Bool) -> String? {
    let kept = readings(asFreeText: true)[0]
    if isFreeText {
      guard folder != nil, value.leadingQuotation == nil, !kept.isEmpty, kept != value,
        // A comment is usually set off by more than one space.
        let rest = value.removing(prefix: kept + " "), rest.utf8.first?.isCommentMark == true
      else { return nil }
      return
        "the text ends before '\(rest.abridged(to: 30))'; if that is no comment, put quotes around it all"
    }
    let lowercased = value.asciiLowercased
    if let next = lowercased.cut(at: ";")?.after.fields(separatedBy: " ;").first,
      next.starts(withText: "#"), parseColor(next) != nil
    {
      return "a semicolon starts a comment, so \(next) is left out; put a comma between colours"
    }
    if let channels = (lowercased.arguments(of: "rgba") ?? lowercased.arguments(of: "rgb"))?.prefix(
      3),
      channels.allSatisfy({ $0.number(in: 0...1) != nil }),
      channels.contains(where: { $0.contains(text: ".") })
    {
      return "red, green and blue go from 0 to 255, so this colour is almost black"
    }
    let number = Array(lowercased.utf8.prefix { "0123456789,".utf8.contains($0) })
    let parts = String(bytes: number).fields(separatedBy: ",")
    guard parts.count == 2, parts[0] != "0", parts[0].utf8.count <= 3, parts[1].utf8.count == 3,
      !lowercased.contains(text: "#")
    else { return nil }
    return
      "the comma is read as a decimal point; write \(parts.joined()) or \(parts.joined(separator: "."))"
  }

  /// Whether the `#` or `;` at `index` starts a comment. The mark must start a word, and a `#` must
  /// not have a digit after it, so that "Build #5" stays whole.
  private static func startsComment(at index: Int, inFreeText bytes: [UInt8]) -> Bool {
    let startsWord = index == 0 || bytes[index - 1] <= UInt8(ascii: " ")
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    let isBeforeDigit = index + 1 < bytes.count && digits.contains(bytes[index + 1])
    let isNumberSign = bytes[index] == UInt8(ascii: "#") && isBeforeDigit
    return startsWord && !isNumberSign
  }

  /// Returns the assignments that a kernel command line has as `vitrine.section.key=value` words.
  static func all(inKernelCommandLine line: String) -> [Assignment] {
    words(ofKernelCommandLine: line).compactMap { word in
      guard let (key, value) = word.removing(prefix: "vitrine.")?.cut(at: "=") else { return nil }
      return Assignment(key: key, value: value, origin: "kernel command line")
    }
  }

  /// Splits a kernel command line at the white space outside double quotes, and drops the quotes.
  private static func words(ofKernelCommandLine line: String) -> [String] {
    var separated: [UInt8] = []
    var isQuoted = false
    for byte in line.utf8 {
      if byte == UInt8(ascii: "\"") {
        isQuoted.toggle()
      } else {
        let isSeparator = byte <= UInt8(ascii: " ") && !isQuoted
        separated.append(isSeparator ? UInt8(ascii: "\n") : byte)
      }
    }
    return String(bytes: separated).fields(separatedBy: "\n")
  }
}
