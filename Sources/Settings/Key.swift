import System

/// One setting: its name, type, default and help.
package struct Key {
  package let name: String
  package let defaultText: String
  package let help: String
  package let expectation: String
  private let isFreeText: Bool
  /// Takes the text and the folder of its file. False where the text is no such value.
  let read: (inout Settings, String, String?) -> Bool

  init<Value>(
    _ name: String, _ kind: ValueKind<Value>, _ defaultText: String, _ help: String,
    _ store: @escaping (inout Settings, Value) -> Void
  ) {
    self.name = name
    self.defaultText = defaultText
    self.help = help
    expectation = kind.expectation
    isFreeText = kind.isFreeText
    read = { settings, text, folder in
      guard let value = kind.parse(text, folder) else { return false }
      store(&settings, value)
      return true
    }
  }

  /// Returns what is wrong, if anything.
  func assign(_ assignment: Assignment, to settings: inout Settings) -> String? {
    let readings = assignment.readings(asFreeText: isFreeText)
    if readings.contains(where: { read(&settings, $0, assignment.folder) }) { return nil }
    let shown = readings.last { !$0.isEmpty }?.abridged() ?? ""
    return "bad value '\(shown)' for \(assignment.key.abridged()): expected \(expectation)"
  }
}
