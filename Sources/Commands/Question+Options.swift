import Model
import PromptMachine
import Prompts
import Settings
import System

extension Question {
  /// The settings that go along with a confirmation, so that they also count on a listener's screen.
  static var wordKeys: [String] { ["words.no", "words.yes"] }

  /// Makes the question that the flags of `vitrine ask` describe. Throws if they do not go
  /// together.
  init(_ options: Options) throws(Failure) {
    let flags = options.asking
    let text = try checked(
      options.operands.first ?? "", as: "the question", limit: Limits.textBytes)
    guard !text.isEmpty else { throw Failure("the question is empty") }
    self.init(try Question.kind(for: flags, settings: options.look.assignments), text)
    _ = try checked(flags.detail, as: "--detail", limit: Limits.detailBytes)
    detail = String(displayableTable: Array(flags.detail.utf8)[...], limit: Limits.detailBytes)
    timeout = flags.timeout
    isRetry = flags.isRetry
    terminals =
      flags.usesConsoles
      ? .consoles : options.output.textDevice == nil ? .askersWithoutScreen : .askers
    if choices == nil { try checkField(flags) } else { try markChoices(flags) }
  }

  private static func kind(for flags: AskOptions, settings: [Assignment]) throws(Failure) -> Kind {
    guard flags.kinds.allSatisfy({ $0 == flags.kinds.first }) else {
      throw Failure("only one of --confirm, --choice and --secret can be given")
    }
    guard !flags.takesSeveral || flags.kinds.first == .choice else {
      throw Failure("--multiple goes only with --choice")
    }
    let field = Field(wantsDigits: flags.wantsDigits, pattern: flags.pattern)
    switch flags.kinds.first {
    case nil: return .text(field, preset: flags.defaultAnswer)
    case .secret: return .secret(field, isSilent: false)
    case .choice: return .choice(try Choices(given: flags.choices))
    case .confirm:
      let words = wordKeys.map { key in settings.last { $0.key == key }?.value ?? "" }
      return .confirm(Choices(words.map { Choice($0.displayable(limit: Limits.choiceBytes)) }))
    }
  }

  private func checkField(_ flags: AskOptions) throws(Failure) {
    guard flags.destructive.isEmpty else {
      throw Failure("--destructive goes only with --confirm or --choice")
    }
    if let pattern = flags.pattern {
      do {
        _ = try WholeMatch(pattern, readsCharacters: !isSecret)
      } catch {
        throw Failure("bad value '\(pattern)' for --match: expected \(error.message)")
      }
    }
    guard let preset = flags.defaultAnswer else { return }
    guard !isSecret else { throw Failure("--default does not go with --secret") }
    guard try checked(preset, as: "--default", limit: Limits.textBytes) == preset,
      preset.cut(at: "\n") == nil
    else {
      throw Failure(
        "--default must be one line, with no control character and no space at either end")
    }
    let dialog = try Dialog(self, number: 0)
    let text = try attempt("hold the default", LockedText(wiping: Array(preset.utf8)[...]))
    do {
      _ = try dialog.answer(saying: text)
    } catch {
      throw Failure("bad value '\(preset)' for --default: \(error.reason)")
    }
  }

  private mutating func markChoices(_ flags: AskOptions) throws(Failure) {
    guard var marked = choices else { return }
    guard !flags.wantsDigits && flags.pattern == nil else {
      throw Failure(
        "\(flags.wantsDigits ? "--digits" : "--match") does not go with --confirm or --choice")
    }
    for word in flags.destructive {
      marked.all[try index(of: word, for: "--destructive")].isDestructive = true
    }
    if flags.takesSeveral {
      let ticks = try flags.defaults.map { word throws(Failure) in
        try index(of: word, for: "--default")
      }
      marked.ticks = marked.all.indices.filter(ticks.contains)
    } else if let word = flags.defaultAnswer {
      marked.preset = try index(of: word, for: "--default")
    }
    kind = isConfirmation ? .confirm(marked) : .choice(marked)
    guard isValid else { throw Failure("a destructive choice cannot be the default") }
  }

  private func index(of word: String, for flag: String) throws(Failure) -> Int {
    if !word.trimmed.isEmpty, let index = choice(namedBy: word) { return index }
    let isAmbiguous = choices?.all.contains { $0.name == word } == true
    let expected =
      isConfirmation
      ? "yes or no"
      : isAmbiguous ? "a --value, since several choices have that name" : "one of the choices"
    throw Failure("bad value '\(word)' for \(flag): expected \(expected)")
  }
}

extension Choices {
  fileprivate init(given: [AskOptions.GivenChoice]) throws(Failure) {
    guard given.count <= Limits.choices else {
      throw Failure("there are more than \(Limits.choices) choices")
    }
    self.init([])
    var printed = SortedTable<String, Bool>()
    for entry in given {
      var choice = Choice(try checked(entry.text, as: "a choice", limit: Limits.choiceBytes))
      guard !choice.name.isEmpty else { throw Failure("a choice is empty") }
      choice.value = entry.value
      let word = choice.value ?? choice.name
      guard printed[word] == nil else {
        throw Failure(
          choice.value == nil
            ? "the choice '\(word)' is given twice; give each a --value of its own"
            : "the value '\(word)' is given twice")
      }
      printed[word] = true
      all.append(choice)
    }
    // The person must be able to tell two choices apart.
    var counts = SortedTable<String, Int>()
    for choice in all { counts[choice.text] = (counts[choice.text] ?? 0) + 1 }
    for (index, choice) in all.enumerated() where counts[choice.text] != 1 {
      let lines = [choice.name, choice.value ?? "", choice.note].filter { !$0.isEmpty }
      all[index] = Choice(lines.joined(separator: "\n"))
      all[index].value = choice.value
    }
  }
}

private func checked(_ text: String, as name: String, limit: Int) throws(Failure) -> String {
  guard text.utf8.count <= limit else { throw Failure("\(name) is longer than \(limit) bytes") }
  return String(displayableLines: Array(text.utf8)[...], limit: limit)
}
