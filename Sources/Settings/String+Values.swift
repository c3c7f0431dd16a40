import System

// These are the pieces of syntax that several kinds of value share.
extension String {
  /// Returns the number that this text spells, or nil if it spells none or one outside `range`.
  func number(in range: ClosedRange<Double>) -> Double? {
    guard let number, range.contains(number) else { return nil }
    return number
  }

  /// Returns the arguments if this text has the form `name(a, b, c)`, and otherwise nil.
  ///
  /// Arguments that have spaces between them may have decimal commas. So `rgb(1,2,3)` has three
  /// arguments, and `rgba(1, 2, 3, 0,5)` has four, of which the last is `0,5`.
  func arguments(of name: String) -> [String]? {
    guard let parenthesized = removing(prefix: name)?.trimmed,
      let inside = parenthesized.removing(prefix: "(")?.removing(suffix: ")")
    else { return nil }
    let fewestArguments = 3
    let spaced = inside.replacingText(", ", with: " ").fields(separatedBy: " ;/")
    return spaced.count >= fewestArguments ? spaced : inside.fields(separatedBy: ", ")
  }

  /// If this text starts with a quotation, the text inside the quotes and the trimmed text after
  /// them. Typographic quotes count too.
  var leadingQuotation: (quoted: String, rest: String)? {
    for (opening, closing) in [("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"), ("„", "“")] {
      if let (quoted, rest) = removing(prefix: opening)?.cut(at: closing) {
        return (quoted, rest.trimmed)
      }
    }
    return nil
  }

  /// This text without its quotes if it is one quotation as a whole, and otherwise unchanged.
  var unquoted: String {
    guard let (quoted, rest) = leadingQuotation, rest.isEmpty else { return self }
    return quoted
  }
}
