import CSystem
import Client
import Display
import Formats
import Input
import Model
import Renderer
import Session
import Settings
import System

/// The part that plain `vitrine`, `run` and `demo` share: a destination for events, the handling of
/// signals, and the one event loop.
///
/// The destination is a listener if one is up, and otherwise a session of this process's own. A
/// command makes a program, adds its sources of events, and calls `run`.
final class Program: Watcher {
  /// The signals that every program catches, in order to end in good order.
  static var stopSignals: [Int32] { [SIGTERM, SIGHUP, SIGINT] }

  enum Outcome {
    case finished
    /// `--require-display` was not met.
    case noDisplay
  }

  /// Whether the command's work may begin.
  private enum Gate: Equatable {
    /// The work begins once the renderer has looked for a display, or at this time.
    case waiting(until: Seconds)
    case open
    /// The work never begins, because a required display is missing.
    case shut
  }

  /// How long `--require-display` waits to learn whether there is a display.
  private static let waitForRequiredDisplay: Seconds = 10
  /// How long a daemon in an initramfs waits for its renderer before it reports that it is ready.
  /// The caller may switch root as soon as the daemon has detached.
  private static let waitBeforeSwitchRoot: Seconds = 2
  /// How long `--stats` waits for room on stderr.
  private static let patienceForStatistics: Seconds = 0.1

  let destination: any Destination
  /// The destination as a session of this process's own, or nil if this process is a feeder.
  let supervisor: Supervisor?
  /// The signal that asked this process to stop, or nil if none has.
  private(set) var interruption: Int32?
  /// If this is set, it gets each signal in place of the usual handling.
  var signalHandler: ((Signals.Received) -> Void)?

  /// Whether the settings ask for the lines that are not progress to be shown.
  let showsLog: Bool
  /// The expression for a tool of the user's own, which all decoders share.
  let pattern: RegularExpression?

  private let options: Options
  /// Whether the destination may show the lines that are not progress, as a log.
  private let wantsOtherLines: Bool
  private let signals: Signals
  private let root = RootFollower()
  private var sources: [any Watcher] = []
  private var gate = Gate.open
  private(set) var textOutput: TextOutput?

  /// Chooses the destination. The signals in `caught` wait from here on, until the loop takes them.
  ///
  /// A daemon passes the `callersTerminals` that it found before it detached.
  init(
    _ options: Options, _ settings: Settings, kind: SessionPlan.Kind,
    catching caught: [Int32] = Program.stopSignals, callersTerminals: [Int]? = nil
  ) throws(Failure) {
    self.options = options
    showsLog = settings.logLines > 0
    pattern = options.pattern(from: settings)
    // With `--no-fork`, the renderer runs in this process and needs the console's signals.
    let consoleSignals = options.forks ? [] : [Console.leaveSignal, Console.returnSignal]
    signals = try attempt("catch signals", Signals(catching: [SIGCHLD] + caught + consoleSignals))

    if let forwarder = Program.connectToListener(options, kind: kind) {
      destination = forwarder
      supervisor = nil
      wantsOtherLines = true
      // The settings name the listener's device, so a feeder obeys only its own flag.
      textOutput = options.textDevice.flatMap {
        TextOutput(path: $0, settings: settings, of: forwarder)
      }
      return
    }
    var configuration = options.rendererConfiguration(settings, kind: kind)
    configuration.callersTerminals = callersTerminals ?? Console.callersTerminals(isDaemon: false)
    let session = Session(
      options.plan(settings, kind: kind), initial: ProgressState(settings, options),
      at: options.start)
    let supervisor = Supervisor(session, renderer: configuration, root: root)
    destination = supervisor
    self.supervisor = supervisor
    wantsOtherLines = showsLog || settings.input.escapeShowsLog
    textOutput = TextOutput(
      path: options.textDevice ?? settings.display.textDevice, settings: settings, of: supervisor)
    supervisor.textTerminal = textOutput?.terminalPath
  }

  /// Returns nil if no listener is up, or if this process is to have a display of its own anyway.
  private static func connectToListener(_ options: Options, kind: SessionPlan.Kind) -> Forwarder? {
    guard kind != .listener && kind != .question && options.namedOutput == nil else { return nil }
    let address = ListenerAddress.find(fifo: options.fifo)
    guard let forwarder = Forwarder(address, role: kind == .command ? .run : .stream) else {
      return nil
    }
    options.warnOfFlagsWithoutEffect(listener: address.fifo)
    return forwarder
  }

  // MARK: Input

  /// Makes a decoder for one stream of input. `refuse` is told what is wrong with a bad line.
  func makeDecoder(isFIFO: Bool, refuse: @escaping (String) -> Void) -> Decoder {
    options.makeDecoder(
      pattern: pattern, isFIFO: isFIFO, reportsOtherLines: wantsOtherLines, refuse: refuse)
  }

  /// Adds a job whose input other users may be able to write to, and returns the function that
  /// takes its events.
  ///
  /// Each event comes with those who could have sent it, so that `@image` opens only a file that
  /// they could have read.
  func addSharedJob(_ role: Identity.Role) -> (Event, Senders) -> Void {
    let job = destination.addJob(role)
    var router = TaskRouter(home: options.task)
    return { [destination] line, senders in
      if case .commandFailed = line, let row = router.rowInHand {
        destination.receive(.inTask(id: row, line), image: nil, from: job)
      }
      guard let event = router.route(line) else { return }
      guard case .image(let path) = event else {
        destination.receive(event, image: nil, from: job)
        return
      }
      let image = ImageFile(path: path, from: senders)
      if let problem = image.problem { warnOnce(problem) }
      destination.receive(image.event, image: image.file, from: job)
    }
  }

  /// Adds a job whose producer our own user chose, and returns the function that takes its events.
  func addJob(_ role: Identity.Role) -> Emit {
    let deliver = addSharedJob(role)
    return { event in deliver(event, Senders()) }
  }

  /// Tells a listener at once the title, span and message that the flags give.
  ///
  /// A session of our own needs no telling, because its first state holds them already, unless they
  /// are meant for a task.
  func forwardFlags() {
    guard supervisor == nil || options.task != nil else { return }
    let emit = addJob(.stream)
    if let task = options.task { emit(.selectTask(id: task)) }
    if let title = options.title { emit(.title(title.displayable())) }
    if let span = options.span { emit(.enter(span)) }
    if let message = options.message { emit(.message(message.displayable())) }
    if supervisor == nil { destination.start() }
  }

  /// Makes `source` take part in the loop from the next turn on.
  func add(_ source: any Watcher) { sources.append(source) }

  func remove(_ source: any Watcher) { sources.removeAll { $0 === source } }

  // MARK: The loop

  /// Runs the loop until the destination has ended.
  ///
  /// `begin` starts the command's work. It is called once, unless a required display is missing or
  /// a signal ends the wait for the display.
  func run(begin: () -> Void) -> Outcome {
    destination.start()
    if let wait = longestWaitForDisplay {
      gate = .waiting(until: monotonicTime() + wait)
    } else {
      begin()
    }

    var turn = Turn()
    var watchers: [any Watcher] = []
    while !destination.hasEnded {
      if isWaitOver(at: turn.now) { passGate(begin: begin) }
      // Sources act before the destination, so that it sees their events in the same turn.
      watchers.removeAll(keepingCapacity: true)
      watchers.append(root)
      watchers.append(self)
      watchers += sources
      watchers.append(destination)
      if let textOutput { watchers.append(textOutput) }
      turn.run(watchers)
    }
    textOutput?.finish()

    guard gate != .shut else { return .noDisplay }
    if options.printsStatistics, let supervisor {
      writeToStandardError(supervisor.statistics, waitingAtMost: Program.patienceForStatistics)
    }
    return .finished
  }

  /// How long the work may have to wait for the renderer, or nil if it can begin at once.
  private var longestWaitForDisplay: Seconds? {
    if options.requiresDisplay { return Program.waitForRequiredDisplay }
    if options.isDaemon && Boot.isInInitramfs { return Program.waitBeforeSwitchRoot }
    return nil
  }

  /// Whether the gate is waiting, and the time has come to open or to shut it.
  private func isWaitOver(at now: Seconds) -> Bool {
    guard case .waiting(let until) = gate, interruption == nil else { return false }
    let hasLookedForDisplay = destination.lacksDisplay != nil
    return hasLookedForDisplay || now >= until
  }

  /// Begins the work, or ends the program if a required display is missing.
  private func passGate(begin: () -> Void) {
    let hasDisplay = destination.lacksDisplay == false
    if options.requiresDisplay && !hasDisplay {
      gate = .shut
      destination.cancel()
    } else {
      gate = .open
      begin()
    }
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(signals.file)
    if case .waiting(let until) = gate, interruption == nil { turn.wake(at: until) }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(signals.file) { takeSignals() }
  }

  // MARK: Signals

  /// Acts on every signal that is waiting.
  func takeSignals() {
    while let signal = signals.next() {
      // SIGCHLD only has to wake the loop.
      if signal.number == SIGCHLD { continue }
      // A failed write of our own raises SIGPIPE or SIGXFSZ, with this process as the sender.
      if signal.sender == getpid() { continue }

      if let renderer = supervisor?.inlineRenderer, signal.switchesTerminal {
        renderer.switchTerminal(signal: signal.number)
      } else if let signalHandler {
        signalHandler(signal)
      } else if signal.asksToStop {
        interrupt(by: signal.number)
      }
    }
  }

  /// Begins a quick end, and notes the signal that caused it.
  func interrupt(by signal: Int32) {
    interruption = signal
    destination.interrupt()
  }
}

extension Signals.Received {
  /// Whether the signal is a request to stop that this process should obey.
  var asksToStop: Bool {
    guard [SIGTERM, SIGINT, SIGHUP, SIGQUIT].contains(number) else { return false }
    // A shell shields its background jobs from Ctrl-C by having them ignore SIGINT. A SIGINT that
    // was sent with `kill` is deliberate, though.
    let isDeliberateInterrupt = number == SIGINT && !isFromKernel
    return !Signals.wasIgnoredAtStart(number) || isDeliberateInterrupt
  }

  /// Whether the kernel sent the signal because of a switch between virtual terminals.
  fileprivate var switchesTerminal: Bool {
    isFromKernel && (number == Console.leaveSignal || number == Console.returnSignal)
  }
}
