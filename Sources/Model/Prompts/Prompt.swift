import System

/// The open question, with all that is drawn of it. It holds nothing of a secret but its length.
package struct Prompt: Equatable, Sendable {
  package enum Countdown: Equatable, Sendable {
    case off
    /// The prompt has not appeared yet, a key has paused it, or this is a still picture of it.
    case standing(left: Seconds)
    case running(until: Seconds)

    package func left(at time: Seconds) -> Seconds? {
      switch self {
      case .off: nil
      case .standing(let left): left
      case .running(let until): max(0, until - time)
      }
    }
  }

  /// What the person has to answer with, which decides what is drawn to help them.
  package enum Means: UInt8, Sendable {
    case keyboard
    case buttons
    /// There is a touchscreen or a pointer.
    case touch
    /// No device has been found, and no key has come.
    case nothing
  }

  /// A number that tells this prompt from the earlier ones.
  package let number: Int64
  package let question: Question
  /// The index of a choice, or nil while all are destructive and none has been moved to.
  /// The index after the last choice stands for the button that ends a list of ticks.
  package var focus: Int?
  /// The indices of the choices that are ticked, in their order.
  package var ticks: [Int] = []
  /// The page of a long detail, from 0.
  package var page = 0
  /// The index of a key in `Keyboard.wheel`.
  package var wheelIndex = 0
  /// The end of what has been typed, which stays empty for a secret.
  package var typed = ""
  /// The number of characters that have been typed.
  package var length = 0
  /// Whether the next character replaces `typed`, which is the default or has been refused.
  package var isPreselected = false
  /// Whether what was last entered did not fit.
  package var isRefused = false
  package var countdown = Countdown.off
  package var isCapsLockOn = false
  package var means = Means.keyboard
  package var layer = Keyboard.Layer.lower
  /// The button or the key that a finger is on.
  package var held: Press?
  /// Where the pointer is, or nil if there is none to draw.
  package var cursor: Spot?

  package init(number: Int64, _ question: Question) {
    self.number = number
    self.question = question
  }

  /// This prompt without all that would tell an onlooker which keys are being touched.
  package func forOnlookers(at now: Seconds) -> Prompt {
    var prompt = self
    prompt.held = nil
    prompt.cursor = nil
    if let left = countdown.left(at: now) { prompt.countdown = .standing(left: left) }
    guard question.isSecret else { return prompt }
    prompt.layer = .lower
    prompt.wheelIndex = 0
    return prompt
  }
}

/// What covers the progress, which goes on behind it.
package enum Overlay: Equatable, Sendable {
  indirect case prompt(Prompt)
  /// The lines that Esc has brought up.
  case log([String])

  package var prompt: Prompt? { if case .prompt(let prompt) = self { prompt } else { nil } }
}
