import System

/// One option. The table of them feeds parsing and `--help`.
struct Flag {
  let names: [String]
  /// Empty for a switch.
  let placeholder: String
  let commands: [Command]
  let help: String
  /// Returns what it expected, where the value is not that.
  let apply: (inout Options, String) -> String?

  init(
    _ usage: String, _ commands: [Command], _ help: String,
    apply: @escaping (inout Options, String) -> String?
  ) {
    let words = usage.fields(separatedBy: ", ")
    names = words.filter { $0.starts(withText: "-") }
    placeholder = words.first { !$0.starts(withText: "-") } ?? ""
    self.commands = commands
    self.help = help
    self.apply = apply
  }

  static func plain(
    _ usage: String, _ commands: [Command], _ help: String,
    _ store: @escaping (inout Options, String) -> Void
  ) -> Flag {
    Flag(usage, commands, help) { options, text in
      store(&options, text)
      return nil
    }
  }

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
