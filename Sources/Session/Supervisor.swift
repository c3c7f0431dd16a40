import CSystem
import Client
import Display
import Graphics
import Input
import Model
import PromptMachine
import Prompts
import Renderer
import SessionMachine
import System
import Wire

/// Performs a `Session`'s actions, and tells the session what happens. All decisions are the
/// session's.
package final class Supervisor: Destination, QuestionDesk {
  package private(set) var listener: Listener?
  package let session: Session
  /// This gets the keys that are pressed outside a prompt, while the session has a key watcher.
  package var keyWatcher: ((Press) -> Void)?
  private let configuration: Renderer.Configuration
  private let root: RootFollower
  private var renderer: RendererProcess?
  private var photographer: Photographer?
  private var keeper: JobKeeper { didSet { listener?.recordSign = keeper.recordSign } }
  /// Whether no question is asked on a serial console, which may be wired to another machine.
  package var ignoresSerialConsoles = false
  private var scripts = ScriptWatches()
  private var tidying = Tidying()
  private var inputs: PromptInputs?
  /// What to call with the answers to this process's own questions.
  private var replies: [(ticket: JobID, reply: (Answer) -> Void)] = []
  /// The modes that a renderer had turned off when it died in the middle of a prompt. They stay off
  /// for the next one, or else the rest of a secret would be echoed.
  private var owedModes: ConsoleClaim?
  /// The ID of the newest job of this process. These IDs count down from 0, and those of the
  /// listener's clients count up, so the two never meet.
  private var lastJob = JobID(0)
  /// The cached value of `now`, or nil if this turn of the loop has not needed the time yet.
  private var timeOfTurn: Seconds?

  package init(
    _ session: Session, renderer: Renderer.Configuration, root: RootFollower, files: JobFiles
  ) {
    self.session = session
    keeper = JobKeeper(files, for: session)
    configuration = renderer
    self.root = root
    Renderer.keepFilesOfInitramfs(for: renderer.settings)
  }

  package var screen: Screen { session.screen }
  package var revision: Int64 { session.serial }
  package var hasQuit: Bool { session.hasQuit }
  package var lacksDisplay: Bool? { session.lacksDisplay }
  package var hasEnded: Bool { session.phase == .ended }
  package var hasHandedOver: Bool { session.handover != .none }
  package var statistics: String { session.statistics ?? Statistics(start: 0).json }

  /// The time, which is read once in each turn. A flood of input would otherwise read the clock for
  /// each line.
  private var now: Seconds {
    let time = timeOfTurn ?? monotonicTime()
    timeOfTurn = time
    return time
  }

  /// Takes over what the listener's predecessor knew. This must come before any job is added.
  package func attach(_ listener: Listener) {
    self.listener = listener
    listener.recordSign = keeper.recordSign
    let fresh = session.board.state
    session.adopt(listener.restore(onto: session.board))
    session.board.isAbandoned = false
    if session.board.state != fresh || session.board.guest != nil {
      keeper.joinPredecessor(of: session)
    }
    // The keeper writes its own, if it has a record.
    session.board.recordNotes = nil
    listener.catchUp()
  }

  package func note(_ machine: Machine) { session.note(machine) }

  package func takeMilestones() -> [Board.Milestone] { keeper.takeMilestones(of: session) }

  package func addJob(_ identity: Identity) -> JobID {
    lastJob = JobID(lastJob.number - 1)
    session.addOwnJob(lastJob, identity)
    return lastJob
  }

  /// Adds the run that this process is, under the ID by which the runs inside it know it.
  package func addRun(_ id: JobID, _ identity: Identity) { session.addOwnJob(id, identity) }

  package func obey(_ directive: Directive) {
    receive(Envelope(.directive(directive), from: .fifo, .notBefore(now)))
  }

  package func receive(_ event: Event, image: File?, from job: JobID) {
    receive(Envelope(.event(event, image: image), from: job, .notBefore(now)))
  }

  package func receive(_ envelope: Envelope) {
    if envelope.content.wantsOutcome { tell(scripts.ended(in: nil)) }
    if case .ask = envelope.content {
      session.prompts.consoles = PromptInputs.consoles(withSerial: !ignoresSerialConsoles)
    }
    if case .greeting(let greeting) = envelope.content, let job = greeting.job {
      keeper.admit(job, greeting.identity, client: envelope.sender, to: session, at: now)
    }
    session.receive(envelope, at: now)
  }

  /// Has questions asked on the terminal that `--text` writes to, too.
  package func ask(onTerminal path: String?) { session.prompts.textTerminal = path }

  /// Notes that Ctrl-C has come as a signal.
  package func noteInterruptKey() {
    guard let own = try? File.open("/dev/tty", O_RDONLY | O_NONBLOCK) else { return }
    session.prompts.noteInterrupt(on: shim_terminal_device(own.descriptor))
  }

  package func ask(_ question: Question, for process: Int32?, reply: @escaping (Answer) -> Void)
    -> JobID
  {
    ask(question, for: process, terminal: .none, reply: reply)
  }

  package func ask(
    _ question: Question, for process: Int32?, terminal: Asker.Terminal,
    reply: @escaping (Answer) -> Void
  ) -> JobID {
    lastJob = JobID(lastJob.number - 1)
    replies.append((lastJob, reply))
    let asker = Asker(Owner(user: geteuid(), isTrusted: true), process: process, terminal: terminal)
    receive(Envelope(.ask(question, asker), from: lastJob, .notBefore(now)))
    return lastJob
  }

  package func withdraw(_ ticket: JobID) {
    replies.removeAll { $0.ticket == ticket }
    receive(Envelope(.hangUp, from: ticket, .notBefore(now)))
  }

  package func start() { advance() }
  package func endInput() { session.endInput(at: monotonicTime()) }
  package func cancel() { session.cancel(at: monotonicTime()) }

  package func interrupt(from sender: Int32) {
    // What has been sent so far must be in the state that a successor gets.
    listener?.catchUp()
    tell(scripts.ended(in: nil))
    var expectsMore = listener?.hasWriter == true
    if let listener, !expectsMore, !session.board.hasUnfinishedBusiness {
      expectsMore = listener.waitForReporters(stoppedBy: sender)
    }
    session.interrupt(at: monotonicTime(), expectsMore: expectsMore)
  }

  @_optimize(speed)
  package func prepare(_ turn: inout Turn) {
    timeOfTurn = nil
    if renderer?.hasHungUp == false { turn.watch(renderer?.link) }
    inputs?.prepare(&turn)
    photographer?.prepare(&turn)
    scripts.prepare(&turn)
    turn.wake(at: min(session.deadline, tidying.deadline, keeper.deadline))
  }

  package func handle(_ turn: Turn) {
    if let renderer { listen(to: renderer, in: turn) }
    photographer?.advance(to: turn.now)
    inputs?.handle(turn, &session.prompts)
    let ended = scripts.ended(in: turn)
    // A script's last lines come before its end.
    if !ended.isEmpty { listener?.catchUp() }
    tell(ended)
    advance()
    if tidying.isDue(after: session.serial, heardAt: turn.now, at: turn.now) { returnFreeMemory() }
  }

  private func tell(_ ended: [ScriptWatches.Ended]) {
    for script in ended {
      if script.end == .unknown {
        warnOnce("cannot learn how a script has ended, so Done needs its @done")
      }
      session.endScript(script.process, script.outcome, at: monotonicTime())
    }
  }

  /// Tells the session of the renderer's replies, and of its end.
  private func listen(to renderer: RendererProcess, in turn: Turn) {
    let end = renderer.checkForEnd()
    // The session must get a renderer's last replies before it hears of the renderer's end.
    if end != nil || turn.isReady(renderer.link) {
      while let reply = renderer.nextReply() { session.receive(reply, at: turn.now) }
    }
    guard let end else { return }
    // A stopped process still exists, and is kept until the session has it killed.
    if end != .stopped { self.renderer = nil }
    session.rendererEnded(end, at: turn.now)
  }

  /// Advances the session until it has nothing more to do at present.
  @_optimize(speed)
  private func advance() {
    let time = monotonicTime()
    repeat {
      let actions = session.deadline <= time ? session.advance(to: time) : []
      if actions.contains(where: { $0.endsListeningForGood }) { abandonGuest() }
      // What a client is confirmed has been saved.
      keeper.store(of: session, at: time, savingTo: listener)
      // A script may end as soon as its run has been confirmed.
      scripts.follow(session.board.verdict.awaitedScripts)
      // A terminal has its modes back before the asker hears the answer and goes on.
      followPrompt(at: time)
      for action in actions { perform(action, at: time) }
    } while session.deadline <= time
    listener?.keepStandIn(renderer == nil)
  }

  /// A run's record goes on after `@quit` and `@release`, so the state must stay until that run ends.
  private func abandonGuest() {
    if session.board.hasGuestWithRecord && listener?.mayHaveSuccessor == true {
      session.board.isAbandoned = true
    }
  }

  private func stopListening(leavingState: Bool, at time: Seconds) {
    let leavesGuest =
      session.board.hasGuestWithRecord && (leavingState || session.board.isAbandoned)
    listener?.stop(leavingState: leavingState || leavesGuest)
    if leavesGuest { keeper.letGo(of: session, at: time) }
  }

  @_optimize(speed)
  private func followPrompt(at time: Seconds) {
    if session.prompts.isAtRest {
      inputs = nil
    } else {
      if inputs == nil { inputs = PromptInputs(configuration.settings) }
      let hasOwnScreen = session.hasOwnScreen
      inputs?.follow(&session.prompts, hasOwnScreen: hasOwnScreen, at: time)
    }
    guard var claim = owedModes, !isAsking, session.console == nil else { return }
    owedModes = nil
    // A later renderer has either gone home from the keyboard's terminal, or has never come.
    if claim.keyboard != Console.activeNumber { claim.keyboard = nil }
    if claim.keyboard == nil { Console(claim)?.abandon() } else { Console(claim)?.restore() }
  }

  private var isAsking: Bool { session.prompts.open != nil || session.prompts.isDraining }

  private func restoreConsole(_ claim: ConsoleClaim) {
    if isAsking && (claim.clearedLocalModes != 0 || claim.keyboard != nil) {
      var owed = claim
      owed.clearedLocalModes |= owedModes?.clearedLocalModes ?? 0
      owed.clearedInputModes |= owedModes?.clearedInputModes ?? 0
      owedModes = owed
    }
    // The keys must not go back to a getty meanwhile.
    guard !isAsking || claim.keyboard == nil else { return }
    Console(isAsking ? ConsoleClaim(number: claim.number) : claim)?.restore()
  }

  private func deliver(_ answer: Answer, to asker: JobID) {
    guard let index = replies.firstIndex(where: { $0.ticket == asker }) else {
      listener?.send(answer, to: asker)
      return
    }
    replies.remove(at: index).reply(answer)
  }

  private func photograph(for client: JobID, size wanted: Size, at time: Seconds) {
    guard let socket = listener?.socket(of: client) else { return }
    let first = session.screens.first
    let ownSize = first.map { Size($0.width, $0.height) } ?? Photographer.usualSize
    let size = wanted == Size(0, 0) ? ownSize : wanted
    let output = DisplayReport.Screen(
      name: "", width: size.width, height: size.height, isOneBit: first?.isOneBit ?? false)
    var screen = session.screen
    if let prompt = session.prompts.open { screen.overlay = .prompt(prompt.forOnlookers(at: time)) }
    if photographer == nil { photographer = Photographer(configuration.settings) }
    photographer?.take(
      Photographer.Order(
        client: socket, output: output, screen: screen, image: session.board.image),
      at: time)
  }

  private func perform(_ action: Action, at time: Seconds) {
    switch action {
    case .startRenderer:
      do {
        renderer = try RendererProcess(configuration, root: root, guarding: listener?.unreadLines)
      } catch {
        session.rendererFailedToStart(Failure("cannot start the renderer", error), at: time)
      }
    case .tellRenderer(let order, let image): renderer?.tell(order, image: image)
    case .measureRenderer:
      if let used = renderer?.processorTime { session.rendererHasUsed(processorTime: used) }
    case .killRenderer:
      renderer?.kill()
      renderer = nil
    case .dismissRenderer: renderer?.dismiss()
    case .restoreConsole(let claim): restoreConsole(claim)
    case .tellKeyWatchers(let press): keyWatcher?(press)
    case .answer(let asker, let answer): deliver(answer, to: asker)
    case .stopListening(let leavingState): stopListening(leavingState: leavingState, at: time)
    case .respond(let client, let response): listener?.respond(to: client, response)
    case .photograph(let client, let width, let height):
      photograph(for: client, size: Size(width, height), at: time)
    case .warn(let text): warn(text)
    case .warnOnce(let text): warnOnce(text)
    }
  }
}

extension Action {
  fileprivate var endsListeningForGood: Bool {
    if case .stopListening(leavingState: false) = self { true } else { false }
  }
}

extension Envelope.Content {
  /// Whether this looks at the screen or ends it, and so must find the end of a script on it.
  fileprivate var wantsOutcome: Bool {
    switch self {
    case .status, .screenshot, .directive, .confirm(.shown): true
    case .greeting, .event, .lines, .confirm, .ask, .news, .answer, .refusal, .hangUp: false
    }
  }
}
