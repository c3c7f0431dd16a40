/// The text of each label, which is empty where none is set.
package struct Labels: Equatable, Sendable {
  private var texts = SortedTable<UInt8, String>()

  package init() {}

  package subscript(label: Label) -> String {
    get { texts[label.rawValue] ?? "" }
    set { texts[label.rawValue] = newValue.isEmpty ? nil : newValue }
  }
}

/// A row that `@info NAME: TEXT` has set.
package struct InfoRow: Equatable, Sendable {
  package var name: String
  package var text: String

  package init(name: String, text: String) {
    self.name = name
    self.text = text
  }
}
