import System

package struct Choice: Equatable, Sendable {
  package let name: String
  /// The lines that explain the choice.
  package let note: String
  /// What stands for the choice in scripts, if that is not its name.
  package var value: String?
  package var isDestructive = false

  /// The first line of `text` is the name.
  package init(_ text: String) {
    let lines = text.cut(at: "\n")
    name = lines?.before ?? text
    note = lines?.after ?? ""
  }

  package var text: String { note.isEmpty ? name : name + "\n" + note }
}

/// The choices of one question, and the words that name them.
package struct Choices: Equatable, Sendable {
  // A confirmation has these two, and always shows them in this order.
  package static let no = 0
  package static let yes = 1
  /// An empty name stands for the word in the settings.
  package static var noAndYes: Choices { Choices([Choice(""), Choice("")]) }

  package var all: [Choice]
  /// The index of the default.
  package var preset: Int?
  /// The indices that are ticked at first, if any number may be chosen. Otherwise this is nil.
  package var ticks: [Int]?

  package init(_ all: [Choice], preset: Int? = nil) {
    self.all = all
    self.preset = preset
  }

  /// Where the focus is at first, or nil if all choices are destructive.
  package var firstFocus: Int? { preset ?? all.firstIndex { !$0.isDestructive } }

  /// How many places the focus has. A list of ticks ends in a button.
  package var stopCount: Int { all.count + (ticks == nil ? 0 : 1) }

  package func isDestructive(_ index: Int?) -> Bool {
    index.map { all.indices.contains($0) && all[$0].isDestructive } ?? false
  }

  /// Whether a terminal lists them with numbers. It does not if a name would read as another's number,
  /// unless two have the same name.
  package var areNumbered: Bool {
    let isConfusing = all.indices.contains { index(ofNumber: all[$0].name) ?? $0 != $0 }
    return !isConfusing || all.contains { index(ofName: $0.name) == nil }
  }

  /// The one choice with this name, exactly or else in any letter case.
  package func index(ofName name: String) -> Int? {
    let exact = all.indices.filter { all[$0].name == name || all[$0].text == name }
    guard exact.isEmpty else { return exact.count == 1 ? exact.first : nil }
    let word = name.trimmed.asciiLowercased
    let alike = all.indices.filter { all[$0].name.trimmed.asciiLowercased == word }
    return alike.count == 1 ? alike.first : nil
  }

  /// A number counts only as it is listed, so `007` and `+7` are none.
  package func index(ofNumber word: String) -> Int? {
    guard let number = Int(word.trimmed), String(number) == word.trimmed else { return nil }
    return number >= 1 && number <= all.count ? number - 1 : nil
  }
}

extension Question {
  /// Gives the two choices of a confirmation these words, unless they have their own.
  package mutating func nameEmptyChoices(no: String, yes: String) {
    guard case .confirm(var choices) = kind else { return }
    for (index, word) in [(Choices.no, no), (Choices.yes, yes)]
    where choices.all[index].name.isEmpty {
      var named = Choice(word)
      named.isDestructive = choices.all[index].isDestructive
      choices.all[index] = named
    }
    kind = .confirm(choices)
  }

  /// The choice that a script means by `word`: its value, its name or its number.
  package func choice(namedBy word: String) -> Int? {
    guard let choices else { return nil }
    let named = choices.all.firstIndex { $0.value == word } ?? choices.index(ofName: word)
    guard isConfirmation else {
      // A wrong value must not be taken for a number.
      let takesNumber = choices.all.allSatisfy { $0.name != word && $0.value == nil }
      return named ?? (takesNumber ? choices.index(ofNumber: word) : nil)
    }
    switch word.trimmed.asciiLowercased {
    case "yes", "y": return named ?? Choices.yes
    case "no", "n": return named ?? Choices.no
    default: return named
    }
  }
}
