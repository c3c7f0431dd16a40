import System

/// How one kind of value is written. `Kinds` has all of them.
package struct ValueKind<Value> {
  /// The words that complete "expected …" in the message about a bad value.
  package let expectation: String
  /// Whether the value can contain any character. A comment after such a value must be set off by
  /// a space.
  var isFreeText = false
  /// Returns a more exact expectation for a bad value, if there is one.
  var diagnose: (String) -> String? = { _ in nil }
  /// Takes the text and the folder that relative paths start from. Returns nil if the text is not
  /// a value of this kind.
  package let parse: (String, String?) -> Value?

  /// The same kind with the word `auto` added, which stands for a value of nil.
  var orAuto: ValueKind<Value?> {
    ValueKind<Value?>(expectation: "auto, or " + expectation) { text, folder in
      // The outer optional says whether the text is valid, and the inner one is the value.
      if text.asciiLowercased == "auto" { return .some(nil) }
      guard let value = parse(text, folder) else { return nil }
      return .some(value)
    }
  }
}
