import Model
import Settings
import System

extension Question {
  /// Makes the question that the flags of `vitrine ask` describe. Throws if they do not go
  /// together.
  init(_ options: Options) throws(Failure) {
    let flags = options.asking
    let kind = flags.kinds.first ?? .text
    guard flags.kinds.allSatisfy({ $0 == kind }) else {
      throw Failure("only one of --confirm, --choice and --secret can be given")
    }
    self.init(
      kind,
      try Question.checked(
        options.operands.first ?? "", as: "the question", limit: Limits.textBytes))
    guard !text.isEmpty else { throw Failure("the question is empty") }
    detail = try Question.checked(flags.detail, as: "--detail", limit: Limits.textBytes)
    timeout = flags.timeout
    wantsDigits = flags.wantsDigits
    isRetry = flags.isRetry
    terminals =
      flags.usesConsoles
      ? .consoles : options.output.textDevice == nil ? .askersWithoutScreen : .askers
    guard isTyped || !wantsDigits else {
      throw Failure("--digits does not go with --confirm or --choice")
    }
    try addChoices(flags)
    if let answer = flags.defaultAnswer { try setDefault(answer) }
    // These words go along with the question, so that they also count on a listener's screen.
    for assignment in options.look.assignments where kind == .confirm {
      let word = assignment.value.displayable(limit: Limits.choiceBytes)
      if assignment.key == "words.yes" { choices[Question.yes].text = word }
      if assignment.key == "words.no" { choices[Question.no].text = word }
    }
  }

  private static func checked(_ text: String, as name: String, limit: Int) throws(Failure) -> String
  {
    guard text.utf8.count <= limit else { throw Failure("\(name) is longer than \(limit) bytes") }
    return String(displayableLines: Array(text.utf8)[...], limit: limit)
  }

  private mutating func addChoices(_ flags: AskOptions) throws(Failure) {
    guard flags.choices.count <= Limits.choices else {
      throw Failure("there are more than \(Limits.choices) choices")
    }
    for text in flags.choices {
      let choice = Choice(try Question.checked(text, as: "a choice", limit: Limits.choiceBytes))
      guard !choice.name.isEmpty else { throw Failure("a choice is empty") }
      guard !choices.contains(where: { $0.name == choice.name }) else {
        throw Failure("the choice '\(choice.name)' is given twice")
      }
      choices.append(choice)
    }
    for name in flags.destructive {
      choices[try index(of: name, for: "--destructive")].isDestructive = true
    }
  }

  private func index(of name: String, for flag: String) throws(Failure) -> Int {
    if !name.trimmed.isEmpty, let index = choice(namedBy: name) { return index }
    throw Failure(
      "bad value '\(name)' for \(flag): expected "
        + (kind == .confirm ? "yes or no" : "one of the choices"))
  }

  private mutating func setDefault(_ answer: String) throws(Failure) {
    switch kind {
    case .secret: throw Failure("--default does not go with --secret")
    case .text:
      let text = try Question.checked(answer, as: "--default", limit: Limits.textBytes)
      guard text == answer && answer.cut(at: "\n") == nil else {
        throw Failure(
          "--default must be one line, with no control character and no space at either end")
      }
      guard !wantsDigits || text.utf8.allSatisfy(Dialog.isDigit) else {
        throw Failure("with --digits, --default must be digits")
      }
      defaultText = text
    case .confirm, .choice:
      let index = try index(of: answer, for: "--default")
      guard !choices[index].isDestructive else {
        throw Failure("a destructive choice cannot be the default")
      }
      defaultChoice = index
    }
  }
}
