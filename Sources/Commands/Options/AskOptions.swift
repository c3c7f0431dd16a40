import Model
import System

/// The flags of `vitrine ask`.
struct AskOptions {
  /// All kinds that the flags have named. More than one is a mistake.
  var kinds: [Question.Kind] = []
  var choices: [String] = []
  var destructive: [String] = []
  var detail = ""
  var defaultAnswer: String?
  var timeout: Seconds?
  var wantsDigits = false
  var isRetry = false
  var usesConsoles = false
}

extension Flag {
  static var askFlags: [Flag] {
    [
      toggle("--confirm", [.ask], "Ask yes or no, and answer with the exit status") {
        $0.asking.kinds.append(.confirm)
      },
      text("--choice TEXT", [.ask], "One of the answers; a second line explains it") {
        $0.asking.kinds.append(.choice)
        $0.asking.choices.append($1)
      },
      toggle("--secret", [.ask], "Ask for a passphrase, and print it with no newline") {
        $0.asking.kinds.append(.secret)
      },
      toggle("--digits", [.ask], "Take only digits, and offer a keypad") {
        $0.asking.wantsDigits = true
      },
      text("--detail TEXT", [.ask], "Explain the question") { $0.asking.detail = $1 },
      text("--default ANSWER", [.ask], "The answer that is preselected") {
        $0.asking.defaultAnswer = $1
      },
      parsed(
        "--timeout SECONDS", [.ask], "Take the default after a countdown, or exit with 5",
        expecting: "seconds, from 0 to 1e8", FlagValue.seconds
      ) { $0.asking.timeout = $1 },
      text("--destructive CHOICE", [.ask], "Mark a choice, or yes, as dangerous") {
        $0.asking.destructive.append($1)
      },
      toggle("--again", [.ask], "Say that the last answer was wrong") { $0.asking.isRetry = true },
      toggle("--consoles", [.ask], "Also ask on each of the kernel's consoles") {
        $0.asking.usesConsoles = true
      },
    ]
  }
}
