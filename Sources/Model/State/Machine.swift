import System

/// What `{address}` and `{hostname}` stand for. A text is empty while the machine has none.
package struct Machine: Equatable, Sendable {
  package var address = ""
  package var hostname = ""

  package init() {}

  /// Returns the words in braces, as they are typed.
  package static func placeholders(in text: String) -> [String] {
    let pieces = Array(text.utf8).split(
      separator: UInt8(ascii: "{"), omittingEmptySubsequences: false)
    return pieces.dropFirst().compactMap { String(bytes: $0).cut(at: "}")?.before }
  }

  /// Returns a placeholder in its usual spelling, or nil if it is none of the machine's.
  package static func known(_ placeholder: String) -> String? {
    ["address", "hostname"].first { $0 == placeholder.trimmed.asciiLowercased }
  }

  package static func isNamed(in text: String) -> Bool {
    placeholders(in: text).contains { known($0) != nil }
  }

  /// Fills the placeholders. A line goes whole if the machine lacks what it names.
  package func filling(_ typed: String) -> String {
    guard Machine.isNamed(in: typed) else { return typed }
    let template = Machine.placeholders(in: typed).reduce(typed) {
      $0.replacingText("{\($1)}", with: "{\(Machine.known($1) ?? $1)}")
    }
    // In a URL, an address of IPv6 stands in brackets.
    let host = address.contains(text: ":") ? "[\(address)]" : address
    let values = [("//{address}", "//" + host), ("{address}", address), ("{hostname}", hostname)]
    let lines = template.fields(separatedBy: "\n").filter { line in
      !values.contains { $1.isEmpty && line.contains(text: $0) }
    }
    return values.reduce(lines.joined(separator: "\n")) { $0.replacingText($1.0, with: $1.1) }
  }
}
