import System

/// One flag of the command line. Both the parser and `--help` work from the table of all flags.
struct Flag {
  /// The flag as `--help` shows it, such as "-h, --help" or "--file PATH".
  let usage: String
  /// The commands that the flag goes with.
  let commands: [Command]
  let help: String
  /// Stores a value in the options. Returns nil if the value is good, and otherwise a description
  /// of what was expected.
  let apply: (inout Options, String) -> String?

  /// The spellings of the flag, such as "-h" and "--help".
  var names: [String] { words.filter { $0.starts(withText: "-") } }
  /// The word that stands for the value in `--help`, such as "PATH". It is empty for a switch.
  var placeholder: String { words.first { !$0.starts(withText: "-") } ?? "" }
  var takesValue: Bool { !placeholder.isEmpty }
  /// Whether the value is opened, compared or printed again, and not only shown.
  var valueIsName: Bool {
    hasName("--choice") || !["TEXT", "KEY=VALUE", "REGEX"].contains(placeholder)
  }
  private var words: [String] { usage.fields(separatedBy: ", ") }

  /// Splitting the usage of every flag would be a large part of the cost of `vitrine send`, so a
  /// plain search first rules nearly all flags out.
  func hasName(_ name: String) -> Bool { usage.contains(text: name) && names.contains(name) }

  init(
    _ usage: String, _ commands: [Command], _ help: String,
    apply: @escaping (inout Options, String) -> String?
  ) {
    self.usage = usage
    self.commands = commands
    self.help = help
    self.apply = apply
  }

  /// Makes a flag that takes no value.
  static func toggle(
    _ usage: String, _ commands: [Command], _ help: String,
    _ store: @escaping (inout Options) -> Void
  ) -> Flag {
    Flag(usage, commands, help) { options, _ in
      store(&options)
      return nil
    }
  }

  /// Makes a flag whose value may be any text.
  static func text(
    _ usage: String, _ commands: [Command], _ help: String,
    _ store: @escaping (inout Options, String) -> Void
  ) -> Flag {
    Flag(usage, commands, help) { options, text in
      store(&options, text)
      return nil
    }
  }

  /// Makes a flag whose value `parse` must accept. If `parse` returns nil, the user is told the
  /// `expectation`.
  static func parsed<Value>(
    _ usage: String, _ commands: [Command], _ help: String,
    expecting expectation: @autoclosure @escaping () -> String,
    _ parse: @escaping (String) -> Value?, store: @escaping (inout Options, Value) -> Void
  ) -> Flag {
    Flag(usage, commands, help) { options, text in
      guard let value = parse(text) else { return expectation() }
      store(&options, value)
      return nil
    }
  }
}
