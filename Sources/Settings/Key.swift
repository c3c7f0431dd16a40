import System

/// One setting: its name, its kind of value, its default and its help.
package struct Key {
  /// The full name, such as `bar.color`.
  package let name: String
  /// The default, as it would be written in a settings file.
  package let defaultText: String
  package let help: String
  /// The words that complete "expected …" in the message about a bad value.
  package let expectation: String
  let isFreeText: Bool
  private let diagnose: (String) -> String?
  /// Parses `text` and stores the value. Relative paths start from `folder`. Returns false, and
  /// changes nothing, if the text is not a value of this key's kind.
  let parseAndStore: (_ settings: inout Settings, _ text: String, _ folder: String?) -> Bool

  /// Creates a key. `store` gets the settings and a parsed value, and puts the value in its field.
  init<Value>(
    _ name: String, _ kind: ValueKind<Value>, default defaultText: String, help: String,
    store: @escaping (inout Settings, Value) -> Void
  ) {
    self.name = name
    self.defaultText = defaultText
    self.help = help
    expectation = kind.expectation
    isFreeText = kind.isFreeText
    diagnose = kind.diagnose
    parseAndStore = { settings, text, folder in
      guard let value = kind.parse(text, folder) else { return false }
      store(&settings, value)
      return true
    }
  }

  /// Stores the first reading of the assignment's value that can be parsed. Returns nil on success,
  /// and otherwise a message that says what is wrong.
  func assign(_ assignment: Assignment, to settings: inout Settings) -> String? {
    let readings = assignment.readings(asFreeText: isFreeText)
    for reading in readings {
      let isStored = parseAndStore(&settings, reading, assignment.folder)
      if isStored { return nil }
    }
    // The shortest reading is quoted, so that the message leaves out any comment.
    let value = readings.last { !$0.isEmpty } ?? ""
    let expected = diagnose(value) ?? expectation
    return "bad value '\(value.abridged())' for \(assignment.key.abridged()): expected \(expected)"
  }
}
