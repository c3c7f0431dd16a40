import System
import Wire

/// The command line of `plymouth`, as the requests that it stands for.
struct PlymouthCommandLine {
  /// One request, and what to do with its answer.
  struct Step {
    var request: PlymouthRequest
    /// The words of the command that gets the answer on its stdin, if there is one.
    var command: [String] = []
    var tries = Int.max
    var pausesProgress = true

    init(_ kind: PlymouthRequest.Kind, _ text: String? = nil) {
      request = PlymouthRequest(kind, text)
    }
  }

  private enum Verb: String, CaseIterable {
    case changeMode = "change-mode"
    case systemUpdate = "system-update"
    case update
    case updateRoot = "update-root-fs"
    case show = "show-splash"
    case hide = "hide-splash"
    case askForPassword = "ask-for-password"
    case askQuestion = "ask-question"
    case displayMessage = "display-message"
    case message
    case hideMessage = "hide-message"
    case watchKeystroke = "watch-keystroke"
    case ignoreKeystroke = "ignore-keystroke"
    case pause = "pause-progress"
    case unpause = "unpause-progress"
    case reportError = "report-error"
    case deactivate
    case reactivate
    case reload
    case quit
  }

  /// dnf looks for `--system-upgrade` in this text.
  static var help: String {
    let modes = PlymouthMode.allCases.map { "--" + $0.rawValue }.joined(separator: " | ")
    return """
      This is vitrine, standing in for Plymouth's client.
      Usage: plymouth [--ping] [--wait] [--has-active-vt] [COMMAND]

        change-mode \(modes)
        system-update --progress=PERCENT
        update --status=TEXT
        display-message --text=TEXT, hide-message --text=TEXT
        ask-for-password [--prompt=TEXT] [--command=WORDS] [--number-of-tries=N]
        ask-question [--prompt=TEXT] [--command=WORDS]
        watch-keystroke [--keys=KEYS] [--command=WORDS], ignore-keystroke [--keys=KEYS]
        update-root-fs [--new-root-dir=PATH] [--read-write]
        show-splash, hide-splash, deactivate, reactivate, reload, report-error
        pause-progress, unpause-progress
        quit [--retain-splash]

      """
  }

  private(set) var steps: [Step] = []
  private(set) var waits = false
  /// What to print in the place of any request.
  private(set) var answer: String?
  private var rest: ArraySlice<String>

  init(_ arguments: [String]) throws(Failure) {
    rest = arguments[...]
    while let word = rest.popFirst() {
      if let verb = Verb(named: word) { try read(verb) } else { try readOption(word) }
    }
    guard !steps.isEmpty || waits || answer != nil else {
      throw Failure("plymouth needs a command; try --help")
    }
  }

  /// Takes the value of `word`, which is attached with `=` or else is the next word.
  private mutating func value(of word: String) throws(Failure) -> String {
    guard let value = word.cut(at: "=")?.after ?? rest.popFirst() else {
      throw Failure("\(word) needs a value")
    }
    return value
  }

  /// Reads one of the options that stand by themselves.
  private mutating func readOption(_ word: String) throws(Failure) {
    switch word.cut(at: "=")?.before ?? word {
    case "--help": answer = PlymouthCommandLine.help
    // vitrine has no modules, but the scripts of some themes ask for their folder.
    case "--get-splash-plugin-path": answer = "/usr/lib/vitrine-plymouth/\n"
    case "--debug": break
    case "--wait": waits = true
    case "--ping": steps.append(Step(.ping))
    case "--has-active-vt": steps.append(Step(.hasActiveTerminal))
    case "--show-splash": steps.append(Step(.show))
    case "--hide-splash": steps.append(Step(.hide))
    case "--quit": steps.append(Step(.quit, ""))
    case "--sysinit": steps.append(Step(.rootIsWritable))
    case "--details": steps.append(Step(.reportError))
    case "--ask-for-password": steps.append(Step(.password))
    case "--newroot": steps.append(Step(.newRoot, try value(of: word)))
    case "--update": steps.append(Step(.status, try value(of: word)))
    case "--ignore-keystroke": steps.append(Step(.ignoreKeys, try value(of: word)))
    default: throw Failure("plymouth has no command or option '\(word)'")
    }
  }

  /// Takes the options that follow a verb, as long as they are among its own. A name that ends with
  /// `=` has a value.
  private mutating func options(_ known: [String]) throws(Failure) -> [(
    name: String, value: String
  )] {
    var found: [(name: String, value: String)] = []
    while let word = rest.first,
      let name = (word.cut(at: "=")?.before ?? word).removing(prefix: "--"),
      known.contains(name) || known.contains(name + "=")
    {
      rest = rest.dropFirst()
      found.append((name, known.contains(name) ? "" : try value(of: word)))
    }
    return found
  }

  private mutating func required(_ name: String, by verb: Verb) throws(Failure) -> String {
    guard let value = try options([name + "="]).last?.value else {
      throw Failure("\(verb.rawValue) needs --\(name)")
    }
    return value
  }

  private mutating func read(_ verb: Verb) throws(Failure) {
    switch verb {
    case .changeMode:
      guard let mode = try options(PlymouthMode.allCases.map { $0.rawValue }).first else {
        throw Failure("change-mode needs a mode, such as --updates")
      }
      steps.append(Step(.changeMode, mode.name))
    case .systemUpdate:
      let text = try required("progress", by: verb)
      guard let percent = Int(text), (0...100).contains(percent) else {
        throw Failure("bad percentage '\(text)'")
      }
      steps.append(Step(.systemUpdate, String(percent)))
    case .update: steps.append(Step(.status, try required("status", by: verb)))
    case .updateRoot:
      for option in try options(["new-root-dir=", "read-write"]) {
        steps.append(
          option.name == "read-write" ? Step(.rootIsWritable) : Step(.newRoot, option.value))
      }
    case .displayMessage, .message: steps.append(Step(.showMessage, try required("text", by: verb)))
    case .hideMessage: steps.append(Step(.hideMessage, try required("text", by: verb)))
    case .askForPassword: try readPrompt(.password, text: "prompt")
    case .askQuestion: try readPrompt(.question, text: "prompt")
    case .watchKeystroke: try readPrompt(.watchKeys, text: "keys")
    case .ignoreKeystroke: steps.append(Step(.ignoreKeys, try options(["keys="]).last?.value))
    case .quit:
      steps.append(
        Step(.quit, try options(["retain-splash"]).isEmpty ? "" : PlymouthRequest.retain))
    case .show: steps.append(Step(.show))
    case .hide: steps.append(Step(.hide))
    case .pause: steps.append(Step(.pause))
    case .unpause: steps.append(Step(.unpause))
    case .reportError: steps.append(Step(.reportError))
    case .deactivate: steps.append(Step(.deactivate))
    case .reactivate: steps.append(Step(.reactivate))
    case .reload: steps.append(Step(.reload))
    }
  }

  private mutating func readPrompt(_ kind: PlymouthRequest.Kind, text textName: String)
    throws(Failure)
  {
    var step = Step(kind)
    for option in try options([
      textName + "=", "command=", "number-of-tries=", "dont-pause-progress",
    ]) {
      switch option.name {
      case "command": step.command = option.value.fields(separatedBy: " ")
      case "number-of-tries": step.tries = Int(option.value).flatMap { $0 > 0 ? $0 : nil } ?? .max
      case "dont-pause-progress": step.pausesProgress = false
      default: step.request = PlymouthRequest(kind, option.value)
      }
    }
    steps.append(step)
  }
}
