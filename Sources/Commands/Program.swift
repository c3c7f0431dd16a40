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

/// What showing has in common, whatever is shown: a destination, signals, and the one loop.
final class Program: Watcher {
  enum Outcome {
    case finished
    /// `--require-display` was not met.
    case noDisplay
  }

  private enum Gate: Equatable {
    /// The work starts once the renderer has looked for a display.
    case waiting(until: Seconds)
    case open
    case shut
  }

  private static let waitForRequiredDisplay: Seconds = 10
  /// In an initramfs, the caller may switch root as soon as a daemon has detached.
  private static let waitBeforeSwitchRoot: Seconds = 2
  private static let patienceForStatistics: Seconds = 0.1

  let destination: any Destination
  /// Nil when feeding a listener.
  let supervisor: Supervisor?
  /// The signal that asked us to stop.
  private(set) var interruption: Int32?
  /// Gets each signal in place of the usual handling.
  var signalHandler: ((Signals.Received) -> Void)?

  private let options: Options
  private let wantsOtherLines: Bool
  private let signals: Signals
  private let root = RootFollower()
  private var sources: [any Watcher] = []
  private var gate = Gate.open

  /// Signals in `caught` wait from here on, until the loop takes them.
  init(
    _ options: Options, _ settings: Settings, kind: SessionPlan.Kind,
    catching caught: [Int32] = [SIGTERM, SIGHUP, SIGINT], callersTerminals: [Int]? = nil
  ) throws(Failure) {
    self.options = options
    let forConsole = options.forks ? [] : [Console.leaveSignal, Console.returnSignal]
    signals = try attempt("catch signals", Signals(catching: [SIGCHLD] + caught + forConsole))
    if kind != .listener && options.namedOutput == nil,
      case let address = ListenerAddress.find(fifo: options.fifo),
      let forwarder = Forwarder(address, role: kind == .command ? .run : .stream)
    {
      destination = forwarder
      supervisor = nil
      wantsOtherLines = true
      options.warnOfFlagsWithoutEffect(listener: address.fifo)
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
    wantsOtherLines = settings.logLines > 0
  }

  // MARK: Input

  func makeDecoder(isFIFO: Bool, refuse: @escaping (String) -> Void) -> Decoder {
    options.makeDecoder(isFIFO: isFIFO, reportsOtherLines: wantsOtherLines, refuse: refuse)
  }

  /// Returns where a new producer's events go, each with those who could have sent it.
  func addSharedJob(_ role: Identity.Role) -> (Event, Senders) -> Void {
    let job = destination.addJob(role)
    return { [destination] event, senders in
      guard case .image(let path) = event else {
        return destination.receive(event, image: nil, from: job)
      }
      let image = ImageFile(path: path, from: senders)
      if let problem = image.problem { warnOnce(problem) }
      destination.receive(image.event, image: image.file, from: job)
    }
  }

  /// The same, for a producer that our own user chose.
  func addJob(_ role: Identity.Role) -> Emit {
    let deliver = addSharedJob(role)
    return { deliver($0, Senders()) }
  }

  /// Tells a listener at once what our flags say. Our own state starts with that.
  func forwardFlags() {
    guard supervisor == nil else { return }
    let emit = addJob(.stream)
    if let title = options.title { emit(.title(title.displayable())) }
    if let span = options.span { emit(.enter(span)) }
    if let message = options.message { emit(.message(message.displayable())) }
    destination.start()
  }

  func add(_ source: any Watcher) { sources.append(source) }
  func remove(_ source: any Watcher) { sources.removeAll { $0 === source } }

  // MARK: The loop

  /// Runs until all is over. `begin` is called once, unless a required display is missing.
  func run(begin: () -> Void) -> Outcome {
    destination.start()
    if options.requiresDisplay {
      gate = .waiting(until: monotonicTime() + Program.waitForRequiredDisplay)
    } else if options.isDaemon && Boot.isInInitramfs {
      gate = .waiting(until: monotonicTime() + Program.waitBeforeSwitchRoot)
    } else {
      begin()
    }
    var turn = Turn()
    var watchers: [any Watcher] = []
    while !destination.hasEnded {
      if case .waiting(let until) = gate, interruption == nil,
        destination.lacksDisplay != nil || turn.now >= until
      {
        gate = options.requiresDisplay && destination.lacksDisplay != false ? .shut : .open
        if gate == .open { begin() } else { destination.cancel() }
      }
      // Sources act before the destination, so that it sees their events in the same turn.
      watchers.removeAll(keepingCapacity: true)
      watchers.append(root)
      watchers.append(self)
      watchers += sources
      watchers.append(destination)
      turn.run(watchers)
    }
    guard gate != .shut else { return .noDisplay }
    if options.printsStatistics, let supervisor {
      writeToStandardError(supervisor.statistics, waitingAtMost: Program.patienceForStatistics)
    }
    return .finished
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(signals.file)
    if case .waiting(let until) = gate, interruption == nil { turn.wake(at: until) }
  }

  func handle(_ turn: Turn) { if turn.isReady(signals.file) { takeSignals() } }

  // MARK: Signals

  func takeSignals() {
    // A failed write of our own raises SIGPIPE or SIGXFSZ, in our name.
    while let signal = signals.next() {
      guard signal.number != SIGCHLD && signal.sender != getpid() else { continue }
      if let inline = supervisor?.inlineRenderer, signal.isFromKernel,
        signal.number == Console.leaveSignal || signal.number == Console.returnSignal
      {
        inline.switchTerminal(signal: signal.number)
      } else if let signalHandler {
        signalHandler(signal)
      } else if signal.asksToStop {
        interrupt(by: signal.number)
      }
    }
  }

  func interrupt(by signal: Int32) {
    interruption = signal
    destination.interrupt()
  }
}

extension Signals.Received {
  var asksToStop: Bool {
    guard [SIGTERM, SIGINT, SIGHUP, SIGQUIT].contains(number) else { return false }
    // A shell shields its background jobs from Ctrl-C. A `kill -INT` is meant, though.
    return !Signals.wasIgnoredAtStart(number) || (number == SIGINT && !isFromKernel)
  }
}
