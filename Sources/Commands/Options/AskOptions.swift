import Model
import System

/// The flags of `vitrine ask` and `vitrine answer`.
struct AskOptions {
  enum Kind {
    case confirm
    case choice
    case secret
  }

  struct GivenChoice {
    let text: String
    var value: String?
  }

  /// All kinds that the flags have named. More than one is a mistake.
  var kinds: [Kind] = []
  var choices: [GivenChoice] = []
  var destructive: [String] = []
  var detail = ""
  /// Only `--multiple` takes more than the last.
  var defaults: [String] = []
  var takesSeveral = false
  var timeout: Seconds?
  var wantsDigits = false
  var isRetry = false
  var usesConsoles = false
  var pattern: String?
  /// The user whose question `answer` is meant for.
  var intendedUser: UInt32?

  var defaultAnswer: String? { defaults.last }
}

extension Flag {
  static var askFlags: [Flag] {
    [
      toggle("--confirm", [.ask], "Ask yes or no, and answer with the exit status") {
        $0.asking.kinds.append(.confirm)
      },
      text("--choice TEXT", [.ask], "One of the answers; a second line explains it") {
        $0.asking.kinds.append(.choice)
        $0.asking.choices.append(AskOptions.GivenChoice(text: $1))
      },
      Flag("--value VALUE", [.ask], "What to print for the --choice before it") { options, value in
        guard let last = options.asking.choices.indices.last,
          options.asking.choices[last].value == nil
        else { return "a --choice before each --value" }
        guard value.utf8.count <= Limits.choiceValue, !value.isEmpty, !value.contains(text: "\n")
        else {
          return "one line of 1 to \(Limits.choiceValue) bytes"
        }
        options.asking.choices[last].value = value
        return nil
      },
      toggle("--multiple", [.ask], "Let any number of choices be ticked, and print each") {
        $0.asking.takesSeveral = true
      },
      toggle("--secret", [.ask], "Ask for a passphrase, and print it with no newline") {
        $0.asking.kinds.append(.secret)
      },
      toggle("--digits", [.ask], "Take only digits, and offer a keypad") {
        $0.asking.wantsDigits = true
      },
      text("--match REGEX", [.ask], "Take only a text that matches as a whole") {
        $0.asking.pattern = $1
      },
      text("--detail TEXT", [.ask], "Explain the question") { $0.asking.detail = $1 },
      text("--default ANSWER", [.ask], "The answer that is preselected") {
        $0.asking.defaults.append($1)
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
      parsed(
        "--user NAME", [.answer], "Answer only a question that this user has asked",
        expecting: "the name or the number of a user", Accounts.user
      ) { $0.asking.intendedUser = $1 },
    ]
  }
}
