import System

extension Options {
  private static var hintOfRun: String {
    "; to show a program's progress, use 'vitrine run -- PROGRAM'"
  }

  /// Reads the words that follow the program's name.
  ///
  /// A flag cannot be abbreviated, or else a new flag could break an old script.
  init(_ arguments: [String]) throws(Failure) {
    self.init()
    var rest = arguments[...]
    if let word = rest.first, !word.starts(withText: "-") {
      try takeCommand(word)
      rest = rest.dropFirst()
      if wantsHelp, let topic = rest.first, !topic.starts(withText: "-") {
        helpTopic = HelpTopic(named: topic)
        if helpTopic == nil { try takeCommand(topic) }
        rest = rest.dropFirst()
      }
    }
    try takeFlagsAndOperands(rest)
    if !wantsHelp && !wantsVersion { try validate() }
  }

  private mutating func takeCommand(_ word: String) throws(Failure) {
    if word == "help" {
      wantsHelp = true
      return
    }
    // Plain `vitrine` has no word of its own.
    guard let named = Command(named: word), named != .show else {
      let names = Command.allCases.filter { $0 != .show && $0.isListed }.map { $0.rawValue }
      let guess = word.contains(text: "/") ? Options.hintOfRun : word.guessedMeaning
      throw Failure("there is no command '\(word)'" + (guess ?? word.suggestion(from: names)))
    }
    command = named
  }

  private mutating func takeFlagsAndOperands(_ words: ArraySlice<String>) throws(Failure) {
    let flags = Flag.all
    var rest = words
    while let word = rest.popFirst() {
      if word == "--", command == .show, let program = rest.first {
        throw Failure("unexpected argument '\(program)'" + Options.hintOfRun)
      }
      if word == "--" { break }
      // A negative number is no flag: `send -5` sends a line, if an odd one.
      let isFlag = word.starts(withText: "-") && word.utf8.count > 1 && word.number == nil
      if isFlag {
        try takeFlag(word, from: flags, rest: &rest)
      } else {
        operands.append(word)
        // Everything after the name of the wrapped command belongs to that command.
        if command == .run { break }
      }
    }
    operands += rest
  }

  /// Applies one flag. Its value follows an equals sign in `word`, or else is taken from `rest`.
  private mutating func takeFlag(_ word: String, from flags: [Flag], rest: inout ArraySlice<String>)
    throws(Failure)
  {
    let parts = word.cut(at: "=")
    let name = parts?.before ?? word
    let attachedValue = parts?.after
    let flag = try findFlag(named: name, in: flags)

    var value = ""
    if flag.takesValue {
      // An empty variable leaves `--record -- COMMAND`, which must not make a file of that name.
      let lacksName = flag.valueIsName && attachedValue == nil && rest.first == "--"
      guard !lacksName, let given = attachedValue ?? rest.popFirst() else {
        throw Failure("\(name) needs a value: \(flag.placeholder)")
      }
      value = given
    } else if attachedValue != nil {
      throw Failure("\(name) takes no value")
    }

    if flag.valueIsName { try Options.checkSpelling(of: value, for: name) }
    givenFlags.append(name)
    if let expectation = flag.apply(&self, value) {
      throw Failure("bad value '\(value)' for \(name): expected \(expectation)")
    }
  }

  /// A byte that is not UTF-8 has been replaced by now. In a name, that would name something else.
  private static func checkSpelling(of name: String, for flag: String) throws(Failure) {
    guard name.contains(text: "\u{FFFD}") else { return }
    throw Failure("the name '\(name.abridged())' for \(flag) is not UTF-8")
  }

  /// Throws unless the flag exists and goes with the command.
  private func findFlag(named name: String, in flags: [Flag]) throws(Failure) -> Flag {
    // One name may mean different things to different commands.
    let named = flags.filter { $0.hasName(name) }
    guard !named.isEmpty else {
      let names = flags.filter { $0.isListed && $0.commands.contains(command) }.flatMap { $0.names }
      let word = name.fields(separatedBy: "-").joined(separator: "-")
      // The two hyphens would make any two short names look alike.
      let nearest = word.suggestion(
        from: names.compactMap { $0.removing(prefix: "--") }, after: "--")
      throw Failure("there is no option \(name)" + (name.guessedMeaning ?? nearest))
    }
    guard let flag = named.first(where: { $0.commands.contains(command) }) else {
      let commandName = command == .show ? "plain 'vitrine'" : "'vitrine \(command.rawValue)'"
      throw Failure("\(name) does not go with \(commandName)")
    }
    return flag
  }

  /// Throws if the command lacks something that it needs, or has operands that it does not take.
  private func validate() throws(Failure) {
    let takesMany = command == .run || command == .send || command == .check || command == .answer
    let takesOne = command == .ask || command == .importTheme
    if command == .ask && operands.isEmpty {
      throw Failure("ask needs a question: vitrine ask --confirm 'Erase this disk?'")
    }
    if let extra = operands.dropFirst(takesOne ? 1 : 0).first, !takesMany {
      throw Failure("unexpected argument '\(extra)'")
    }
    // These are opened later, by a process that has left the working folder.
    for case (let path?, let flag) in [(show.file, "--file"), (output.textDevice, "--text")] {
      try Options.checkSpelling(of: path, for: flag)
    }
    if command == .run && operands.isEmpty {
      throw Failure("run needs a command: vitrine run -- COMMAND")
    }
    if !run.flushes && run.flushedPath != nil {
      throw Failure("--flush and --no-flush do not go together")
    }
    if command == .send && operands.isEmpty && !send.waits && input.task == nil {
      throw Failure("send needs a line: vitrine send '42% Writing'")
    }
    if (command == .render || command == .screenshot) && picture.path == nil {
      throw Failure("\(command.rawValue) needs -o FILE.png")
    }
    if show.plymouth != nil && !place.listens { throw Failure("--source plymouth needs --listen") }
    if command == .importTheme && operands.isEmpty {
      throw Failure("import-theme needs the folder of a Plymouth theme")
    }
    if show.isDaemon && !place.listens && show.file == nil && !show.hasSources {
      throw Failure("--daemon needs --listen, --file or --source")
    }
  }
}
