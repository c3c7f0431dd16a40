import Model
import System

/// The questions that wait for an answer. The oldest is the open prompt.
package struct Prompts {
  /// Where the open prompt can be seen. No key counts before that is decided.
  package enum Place: Equatable {
    /// The renderer has until this time to show it.
    case undecided(until: Seconds)
    case screen
    case noScreen
  }

  private struct Waiting {
    let asker: JobID
    let question: Question
    let terminal: File?

    var hasTerminal: Bool { terminal != nil || question.terminals == .consoles }
  }

  /// A renderer that takes longer does not keep the prompt from the terminals.
  private static let patience: Seconds = 5

  package private(set) var place = Place.noScreen
  private var queue: [Waiting] = []
  private var dialog: Dialog?
  private var lastNumber: Int64 = 0
  private var openedAt: Seconds = 0

  var isEmpty: Bool { queue.isEmpty }
  package var open: Prompt? { dialog?.prompt }
  /// The open prompt, once it takes input.
  package var live: Prompt? {
    if case .undecided = place { nil } else { open }
  }

  /// The terminal that the asker of the open prompt has passed.
  package var askersTerminal: File? { queue.first?.terminal }
  /// Whether the open prompt can be seen on a screen at this moment.
  package var isVisible: Bool { dialog?.targets != nil }

  var deadline: Seconds {
    guard let dialog else { return .infinity }
    if case .undecided(let until) = place { return until }
    return dialog.deadline
  }

  mutating func add(
    _ question: Question, from asker: JobID, terminal: File?, actions: inout [Action]
  ) {
    guard queue.count < Limits.questions else {
      actions.append(.answer(asker, .unasked("\(Limits.questions) questions are waiting already")))
      return
    }
    queue.append(Waiting(asker: asker, question: question, terminal: terminal))
  }

  mutating func withdraw(of asker: JobID) {
    if queue.first?.asker == asker { dialog = nil }
    queue.removeAll { $0.asker == asker }
  }

  /// Puts the open prompt back behind the first question that brings a terminal, if it has none
  /// itself. Returns whether it did.
  ///
  /// A secret keeps its place, so that a passphrase meant for it cannot reach a later asker. So does
  /// a question with a timeout, which would not run out behind another.
  mutating func giveWayToQuestionWithTerminal() -> Bool {
    guard let question = open?.question, question.kind != .secret, question.timeout == nil else {
      return false
    }
    guard let index = queue.firstIndex(where: { $0.hasTerminal }), index > 0 else { return false }
    queue.insert(queue.remove(at: index), at: 0)
    dialog = nil
    return true
  }

  mutating func take(_ input: UserInput, actions: inout [Action]) {
    if let answer = dialog?.take(input) { close(with: answer, actions: &actions) }
  }

  /// Takes the text of a `vitrine answer` that connected at `connectedAt`. Returns why it was
  /// refused, or nil.
  mutating func answer(saying text: LockedText, since connectedAt: Seconds, actions: inout [Action])
    -> String?
  {
    guard let dialog else { return "no question is open" }
    // A passphrase that was typed too late must not go to whoever asks next.
    guard openedAt < connectedAt else { return "another question is open by now" }
    guard let answer = dialog.answer(saying: text) else {
      let question = dialog.prompt.question
      let names = question.choices.map { "'\($0.name)'" }.joined(separator: ", ")
      return switch question.kind {
      case .confirm: "the answer must be yes or no"
      case .choice: "the answer must be one of " + names
      case .text, .secret:
        question.wantsDigits ? "the answer must be digits" : "the answer must be one line"
      }
    }
    close(with: answer, actions: &actions)
    return nil
  }

  /// Notes what the renderer shows. A report about an earlier prompt counts as none.
  mutating func note(_ targets: TargetMap?, at now: Seconds) {
    let isCurrent = targets != nil && targets?.prompt == open?.number
    dialog?.targets = isCurrent ? targets : nil
    if isCurrent { settle(at: .screen, now) }
  }

  /// Ends the open prompt if its time is up, and opens the next.
  mutating func advance(to now: Seconds, isScreenExpected: Bool, actions: inout [Action]) {
    if let dialog, now >= dialog.deadline {
      close(with: dialog.answerAtDeadline, actions: &actions)
    }
    while dialog == nil, let next = queue.first {
      lastNumber += 1
      openedAt = now
      place = .undecided(until: now + Prompts.patience)
      do {
        dialog = try Dialog(next.question, number: lastNumber)
      } catch {
        close(with: .unasked(Failure("cannot hold an answer", error).message), actions: &actions)
      }
    }
    let isOverdue = live == nil && now >= deadline
    if dialog != nil && (!isScreenExpected || isOverdue) { settle(at: .noScreen, now) }
  }

  private mutating func settle(at newPlace: Place, _ now: Seconds) {
    place = newPlace
    dialog?.startCountdown(at: now)
  }

  mutating func close(with answer: Answer, actions: inout [Action]) {
    guard !queue.isEmpty else { return }
    actions.append(.answer(queue.removeFirst().asker, answer))
    dialog = nil
  }

  mutating func closeAll(because reason: String, actions: inout [Action]) {
    while !queue.isEmpty { close(with: .unasked(reason), actions: &actions) }
  }
}
