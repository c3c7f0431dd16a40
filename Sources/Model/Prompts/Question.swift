import System

/// What a script or a service wants to know from the person at the screen.
package struct Question: Equatable, Sendable {
  /// The raw value is the word in JSON.
  package enum Kind: String, Sendable {
    case text
    case confirm
    case choice
    case secret
  }

  package struct Choice: Equatable, Sendable {
    /// The choice's name. Any further line explains it.
    package var text: String
    package var isDestructive = false

    package init(_ text: String) { self.text = text }

    package var name: String { text.cut(at: "\n")?.before ?? text }
    package var note: String { text.cut(at: "\n")?.after ?? "" }
  }

  /// The terminals on which the question is asked, apart from that of the session's own `--text`.
  package enum Terminals: UInt8, Sendable {
    /// The asker's own terminal is used if there is no screen.
    case askersWithoutScreen
    case askers
    /// All the kernel's consoles are used, and the asker's terminal only without a screen.
    case consoles
  }

  // A confirmation has these two choices.
  package static let no = 0
  package static let yes = 1

  package let kind: Kind
  package let text: String
  package var detail = ""
  /// An empty choice of a confirmation stands for the word in the settings.
  package var choices: [Choice] = []
  package var defaultChoice: Int?
  package var defaultText: String?
  package var timeout: Seconds?
  package var terminals = Terminals.askersWithoutScreen
  /// Whether a touchscreen offers a keypad in place of a keyboard.
  package var wantsDigits = false
  /// Whether not even the length of a secret is shown.
  package var isSilent = false
  /// Whether the last answer to this question was wrong.
  package var isRetry = false

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
    if kind == .confirm { choices = [Choice(""), Choice("")] }
  }

  package var isTyped: Bool { kind == .text || kind == .secret }

  /// The indices of the choices in the order in which they are shown. A confirmation has its
  /// default last.
  package var shownOrder: [Int] {
    kind == .confirm && defaultChoice == Question.no
      ? [Question.yes, Question.no] : Array(choices.indices)
  }

  /// Returns the choice that a typed answer names: exactly, in any letter case, or by its number.
  package func choice(namedBy answer: String) -> Int? {
    if let exact = choices.firstIndex(where: { $0.text == answer || $0.name == answer }) {
      return exact
    }
    let word = answer.trimmed.asciiLowercased
    let alike = choices.indices.filter { choices[$0].name.trimmed.asciiLowercased == word }
    if alike.count == 1 { return alike.first }
    guard kind == .confirm else {
      return Int(word).flatMap { $0 >= 1 && $0 <= choices.count ? $0 - 1 : nil }
    }
    if word == "yes" || word == "y" { return Question.yes }
    return word == "no" || word == "n" ? Question.no : nil
  }
}

/// How a question has ended.
package enum Answer {
  case chosen(Int)
  case typed(LockedText)
  case cancelled
  /// The time is up, and there is no default.
  case timedOut
  /// Nobody could be asked, for this reason.
  case unasked(String)
}
