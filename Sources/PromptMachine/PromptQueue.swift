import Model
import System

/// The questions that wait for an answer, as a state machine with no I/O and no clock.
///
/// The owner tells it what has happened, calls `advance`, performs the `effects`, and keeps open the
/// `sources` that it wants. PromptQueue+Places.swift decides where the open question is asked, and
/// PromptQueue+Input.swift what may answer it.
package struct PromptQueue {
  package enum Effect {
    case answer(JobID, Answer)
    case cue(JobID, Asker.Cue)
    /// A key that was pressed outside a prompt.
    case key(UserInput)
    /// A key has come for the open question, which its listener must know if this is an asker's queue.
    case pressed(isLineOpen: Bool)
  }

  /// What the machine must know of its session.
  package struct Surroundings {
    /// Whether there is a screen, or may yet be one.
    package var expectsScreen = false
    /// Whether a screen is driven directly, and not through a compositor or a file.
    package var hasOwnScreen = false
    package var console: ConsoleClaim?
    /// Whether keys are wanted outside a prompt.
    package var wantsKeys = false
    /// Whether a question that can be seen nowhere waits for `vitrine answer`.
    package var awaitsAnswersFromElsewhere = false

    package init() {}
  }

  /// An asker that has had its terminal in use, and may still be reading it.
  struct Leaver {
    let id: JobID
    let until: Seconds
  }

  /// A line that is unfinished on an asker's own terminal.
  struct OpenLine {
    let device: UInt32
    /// When its question ended, or infinity until it has.
    var leftAt = Seconds.infinity
  }

  /// A renderer or an asker that takes longer holds nobody up.
  static let patience: Seconds = 5

  /// The path of the session's own `--text`, if that is a terminal.
  package var textTerminal: String?
  /// The paths of the kernel's consoles.
  package var consoles: [String] = []
  /// Whether a question that has no screen and no terminal is asked on the consoles.
  package var fallsBackOnConsoles = false
  package internal(set) var sources = KeySources()
  package var effects: [Effect] = []
  /// Whether a line that was begun for a question that has ended is still being thrown away. Meanwhile
  /// no terminal may be given back, or its next reader would get the rest.
  package private(set) var isDraining = false

  var current: OpenQuestion?
  var queue: [WaitingQuestion] = []
  /// Until when the screen stays on a virtual terminal of its own, since a wrong passphrase is soon
  /// asked for again. This is nil while it needs none.
  var ownTerminalUntil: Seconds?
  var openLine: OpenLine?
  var leaver: Leaver?
  var hasNews = false
  private var heldAnswers: [Effect] = []
  private var lastNumber: Int64 = 0
  private var nextChange = Seconds.infinity

  package init() {}

  package var open: Prompt? { current?.dialog.prompt }
  /// The open prompt, once it takes input.
  package var live: Prompt? { current?.isLive == true ? open : nil }
  /// Whether the open prompt can be seen on a screen at this moment.
  package var isVisible: Bool { current?.dialog.targets != nil }
  package var isWithheld: Bool { current?.place == .withheld }
  package var wantsOwnTerminal: Bool { ownTerminalUntil != nil }
  package var asker: Asker? { current?.waiting.asker }
  package var hasQuestions: Bool { current != nil || !queue.isEmpty }

  /// Whether `advance` has nothing to do unless keys are wanted.
  package var isAtRest: Bool {
    !hasNews && !hasQuestions && sources.entries.isEmpty && nextChange == .infinity
  }

  package var deadline: Seconds { hasNews ? -.infinity : nextChange }

  // MARK: Coming and going

  package mutating func add(_ question: Question, from id: JobID, _ asker: Asker) {
    hasNews = true
    if !asker.owner.isTrusted && (question.isSecret || question.terminals == .consoles) {
      let reason = "only root and the listener's own user may ask for a secret or on the consoles"
      return effects.append(.answer(id, .unasked(reason)))
    }
    // Other users cannot use up the room.
    let rivals = (queue + [current?.waiting].compactMap { $0 }).filter {
      $0.asker.owner.isTrusted || !asker.owner.isTrusted
    }
    guard rivals.count < Limits.questions else {
      return effects.append(
        .answer(id, .unasked("\(Limits.questions) questions are waiting already")))
    }
    queue.append(WaitingQuestion(id: id, question: question, asker: asker))
  }

  /// Notes that an asker has gone.
  package mutating func remove(_ id: JobID, at now: Seconds) {
    guard hasQuestions || leaver != nil else { return }
    hasNews = true
    if current?.waiting.id == id { endTurn(at: now) }
    if leaver?.id == id { leaver = nil }
    queue.removeAll { $0.id == id }
  }

  package mutating func closeAll(because reason: String, at now: Seconds) {
    close(with: .unasked(reason), at: now)
    effects += queue.map { .answer($0.id, .unasked(reason)) }
    queue = []
  }

  mutating func close(with answer: Answer, at now: Seconds) {
    guard let id = current?.waiting.id else { return }
    heldAnswers.append(.answer(id, answer))
    endTurn(at: now)
  }

  private mutating func endTurn(at now: Seconds) {
    if let open = current, open.ownTerminal == .showing {
      leaver = Leaver(id: open.waiting.id, until: now + KeySources.longestDrain + 1)
    }
    hasNews = true
    current = nil
    sources.questionEnds(at: now)
    if openLine?.leftAt == .infinity { openLine?.leftAt = now }
  }

  /// Puts the open question back, behind the one at `index` of the queue.
  mutating func giveWay(to index: Int, at now: Seconds) {
    guard let open = current else { return }
    if open.ownTerminal != .unused { effects.append(.cue(open.waiting.id, .giveWay)) }
    var waiting = open.waiting
    waiting.countdown = open.dialog.prompt.countdown
    endTurn(at: now)
    leaver = nil
    queue.insert(contentsOf: [queue.remove(at: index), waiting], at: 0)
  }

  // MARK: Time

  package mutating func advance(to now: Seconds, in surroundings: Surroundings) {
    hasNews = false
    if let answer = current?.dialog.advance(to: now) { close(with: answer, at: now) }
    for waiting in queue where now >= waiting.deadline {
      let answer = (try? Dialog(waiting.question, number: 0))?.answerAtDeadline
      effects.append(.answer(waiting.id, answer ?? .timedOut))
    }
    queue.removeAll { now >= $0.deadline }
    // Otherwise another user could hold up a disk's passphrase, or ask for it in its place.
    if asker?.owner.isTrusted == false,
      let index = queue.firstIndex(where: { $0.question.isSecret })
    {
      giveWay(to: index, at: now)
    }
    if now >= leaver?.until ?? .infinity { leaver = nil }
    while current == nil && leaver == nil && !queue.isEmpty { openNext(at: now) }
    advancePlaces(to: now, in: surroundings)

    let drainsUntil = sources.drainsUntil(at: now)
    isDraining = drainsUntil != nil
    if !isDraining {
      effects += heldAnswers
      heldAnswers = []
    }
    let times =
      [
        drainsUntil, leaver?.until, ownTerminalUntil,
        current?.dialog.nextChange,
      ]
      .compactMap { $0 } + queue.map { $0.deadline } + deadlinesOfPlaces.filter { $0 > now }
    nextChange = times.min() ?? .infinity
  }

  private mutating func openNext(at now: Seconds) {
    let next = queue.removeFirst()
    lastNumber += 1
    do {
      current = OpenQuestion(
        waiting: next,
        dialog: try Dialog(
          next.question, number: lastNumber, secondsLeft: next.countdown.left(at: now)),
        openedAt: now, place: .undecided(until: now + PromptQueue.patience),
        usesConsoles: next.question.terminals == .consoles)
      sources.questionBegins(at: now)
    } catch {
      effects.append(.answer(next.id, .unasked(error.message)))
    }
  }
}
