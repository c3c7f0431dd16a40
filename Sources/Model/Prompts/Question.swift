import System

/// What a script or a service wants to know from the person at the screen.
package struct Question: Equatable, Sendable {
  package enum Kind: Equatable, Sendable {
    case text(Field, preset: String?)
    /// If `isSilent`, not even the length is shown.
    case secret(Field, isSilent: Bool)
    /// The two choices are `Choices.no` and `Choices.yes`.
    case confirm(Choices)
    case choice(Choices)
  }

  /// What may be typed.
  package struct Field: Equatable, Sendable {
    /// A touchscreen then offers a keypad in place of a keyboard.
    package var wantsDigits = false
    /// An extended regular expression that the whole text must match.
    package var pattern: String?

    package init(wantsDigits: Bool = false, pattern: String? = nil) {
      self.wantsDigits = wantsDigits
      self.pattern = pattern
    }
  }

  /// The terminals on which the question is asked, apart from that of the session's own `--text`.
  package enum Terminals: UInt8, Sendable {
    /// The asker's own terminal is used if there is no screen.
    case askersWithoutScreen
    case askers
    /// All the kernel's consoles are used, and the asker's terminal only without a screen.
    case consoles
  }

  package var kind: Kind
  package let text: String
  package var detail = ""
  package var timeout: Seconds?
  package var terminals = Terminals.askersWithoutScreen
  /// Whether the last answer to this question is known to have been wrong.
  package var isRetry = false
  /// Whether Esc only clears the field, because cancelling could cost one of a disk's few tries.
  package var survivesEscape = false

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
  }

  /// This is nil unless the answer is typed.
  package var field: Field? {
    switch kind {
    case .text(let field, _), .secret(let field, _): field
    case .confirm, .choice: nil
    }
  }

  /// This is nil unless the answer is chosen.
  package var choices: Choices? {
    switch kind {
    case .confirm(let choices), .choice(let choices): choices
    case .text, .secret: nil
    }
  }

  package var isSecret: Bool { if case .secret = kind { true } else { false } }
  package var takesSeveral: Bool { choices?.ticks != nil }
  package var isConfirmation: Bool { if case .confirm = kind { true } else { false } }

  /// Whether the kind goes with its fields. A destructive choice cannot be the default.
  package var isValid: Bool {
    guard let choices else { return true }
    let counts = isConfirmation ? 2...2 : 1...Limits.choices
    guard counts.contains(choices.all.count) else { return false }
    let defaults = (choices.ticks ?? []) + [choices.preset].compactMap { $0 }
    return defaults.allSatisfy {
      choices.all.indices.contains($0) && !choices.all[$0].isDestructive
    }
  }
}

/// How a question has ended.
package enum Answer {
  case chosen(Int)
  /// The indices of any number of choices, in their order.
  case ticked([Int])
  case typed(LockedText)
  case cancelled
  /// The time is up, and there is no default.
  case timedOut
  /// Nobody could be asked, for this reason.
  case unasked(String)
}
