import CSystem
import Client
import Display
import Formats
import Input
import Model
import Records
import Renderer
import Session
import SessionMachine
import Settings
import Storage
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

  /// The ID under which the runs inside this process's command know it, and a listener this feeder.
  let id = JobID.ofNewFeeder()

  private let options: Options
  /// If this process has the display because a listener is down, this reports to the next listener.
  private var successor: Forwarder?
  /// Whether the destination may show the lines that are not progress, as a log.
  private let wantsOtherLines: Bool
  private let signals: Signals
  private let root = RootFollower()
  private var sources: [any Watcher] = []
  private var gate = Gate.open
  private(set) var textOutput: TextOutput?
  private(set) var imageWatch: ImageWatch?
  /// Why the command must not start, or nil if it may.
  private(set) var refusal: String?
  /// Where this process has looked for its listener, if none was up or expected.
  private(set) var emptyPlace: ListenerAddress?

  /// Chooses the destination. The signals in `caught` wait from here on, until the loop takes them.
  ///
  /// A daemon passes the `callersTerminals` that it found before it detached.
  init(
    _ options: Options, _ settings: Settings, kind: SessionPlan.Kind,
    catching caught: [Int32] = Program.stopSignals, callersTerminals: [Int]? = nil
  ) throws(Failure) {
    self.options = options
    showsLog = settings.logLines > 0
    pattern = options.input.pattern(from: settings)
    signals = try attempt("catch signals", Signals(catching: [SIGCHLD] + caught))

    var paths = options.jobPaths(settings)
    if let record = paths.record {
      let findings = CommandInputs(options.operands, title: options.look.title ?? "").findings
      paths.inputs = findings.inputs
      switch Rerun.decide(paths, names: findings.names) {
      case .start(let chosen, let warning):
        paths = chosen
        if let warning { warn(warning) }
      case .refuse(let chosen, let cause):
        paths = chosen
        refusal = cause
      }
      imageWatch = ImageWatch(findings) { InputsFile(beside: record)?.append($0) }
    }
    if paths.resumes && paths.record == nil {
      warn("--resume needs --record, so the job starts afresh")
    }
    let forwarder = Program.connectToListener(options, as: id, kind: kind, asking: paths)
    if let forwarder, !forwarder.needsOwnDisplay {
      options.warnOfFlagsWithoutEffect(
        listener: forwarder.address.fifo, including: ["--output", "--group"])
      destination = forwarder
      supervisor = nil
      wantsOtherLines = true
      // The settings name the listener's device, so a feeder obeys only its own flag.
      textOutput = options.output.textDevice.flatMap {
        TextOutput(path: $0, settings: settings, of: forwarder)
      }
      return
    }
    if !options.place.listens { successor = forwarder }
    if kind == .command && forwarder == nil && options.output.named == nil && !options.place.listens
    {
      let address = options.place.address
      emptyPlace = address.expectsListener ? nil : address
    }
    var configuration = options.rendererConfiguration(settings, kind: kind)
    configuration.callersTerminals = callersTerminals ?? Console.callersTerminals(isDaemon: false)
    let session = Session(
      options.plan(settings, kind: kind), initial: ProgressState(settings, options))
    let supervisor = Supervisor(
      session, renderer: configuration, root: root, files: options.jobFiles(at: paths))
    destination = supervisor
    self.supervisor = supervisor
    wantsOtherLines = showsLog || settings.input.escapeShowsLog
    textOutput = TextOutput(
      path: options.output.textDevice ?? settings.display.textDevice, settings: settings,
      of: supervisor)
    supervisor.ask(onTerminal: textOutput?.terminalPath)
    if settings.namesMachine { add(MachineWatch(report: supervisor.note)) }
  }

  /// Returns nil if no listener is up or expected, or if this process is to have a display of its own
  /// anyway.
  private static func connectToListener(
    _ options: Options, as id: JobID, kind: SessionPlan.Kind, asking paths: JobPaths
  )
    -> Forwarder?
  {
    guard kind != .listener && kind != .question else { return nil }
    // `run --listen` cannot take a place that is taken, whatever display it names.
    guard options.output.named == nil || (kind == .command && options.place.listens) else {
      return nil
    }
    let address = options.place.listens ? options.place.ownAddress : options.place.address
    var identity = options.input.identity(kind == .command ? .run : .stream)
    identity.paths = paths
    return Forwarder(address, as: id, identity)
  }

  // MARK: Input

  /// Makes a decoder for one stream of input. `refuse` is told what is wrong with a bad line.
  func makeDecoder(isFIFO: Bool, refuse: @escaping (String) -> Void) -> Decoder {
    // The flags of `run` describe its command's output, and not what is sent to its listener.
    let input = options.command == .run ? InputOptions() : options.input
    var decoder = input.makeDecoder(
      pattern: pattern, isFIFO: isFIFO, reportsOtherLines: wantsOtherLines, refuse: refuse)
    decoder.obey = destination.obey
    return decoder
  }

  /// Makes this process's session the listener behind `files`. See `Listener.init` for `place`.
  func listen(with files: ListenerFiles, belongingAt place: ListenerPlace? = nil) throws(Failure) {
    guard let supervisor else { return }
    let listener = try Listener(
      files, belongingAt: place, start: options.start, makeDecoder: makeDecoder,
      deliver: supervisor.receive)
    listener.showsLog = wantsOtherLines
    listener.followsReporters = !options.look.isSplash
    supervisor.attach(listener)
    add(listener)
  }

  /// Adds a stream that other users may be able to write to, and returns the function that takes its
  /// events.
  ///
  /// Each event comes with those who could have sent it, so that `@image` opens only a file that
  /// they could have read.
  func addSharedStream() -> (Event, Senders) -> Void {
    let job = destination.addJob(options.input.identity(.stream))
    return { self.deliver($0, from: job, senders: $1) }
  }

  /// Adds a stream that our own user chose, and returns the function that takes its events.
  func addStream() -> Emit {
    let job = destination.addJob(options.input.identity(.stream))
    return { self.deliver($0, from: job, senders: Senders()) }
  }

  /// Adds the run that this process is, and returns the function that takes its events.
  func addRun() -> Emit {
    supervisor?.addRun(id, options.input.identity(.run))
    return { self.deliver($0, from: self.id, senders: Senders()) }
  }

  private func deliver(_ event: Event, from job: JobID, senders: Senders) {
    guard case .label(.image, let path) = event else {
      destination.receive(event, image: nil, from: job)
      successor?.receive(forSuccessor(event), image: nil, from: job)
      return
    }
    let image = ImageFile(path: path, from: senders)
    if let problem = image.problem { warnOnce(problem) }
    destination.receive(image.event, image: image.file, from: job)
  }

  /// A script's success must not hide a failure inside it, which only this process has seen.
  private func forSuccessor(_ event: Event) -> Event {
    guard event.change == .commandSucceeded, let fault = destination.screen.fault else {
      return event
    }
    return .work(
      .commandFailed(status: fault.exitStatus ?? 0, lastLines: fault.lastLines), fault.cause)
  }

  /// Passes on the row, title, span and message that the flags give. A listener is told at once.
  func forwardFlags(to emit: Emit) {
    // The title of a command that is refused must not make the record's job start afresh.
    if refusal == nil {
      let own = supervisor == nil ? options.flagsAsEvents : options.flagsBeyondFirstState
      for event in own { emit(event) }
      for event in options.flagsAsEvents where !own.contains(event) {
        successor?.receive(event, image: nil, from: id)
      }
    }
    if supervisor == nil { destination.start() }
    successor?.start()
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
      if let successor { watchers.append(successor) }
      if let textOutput { watchers.append(textOutput) }
      turn.run(watchers)
    }
    successor?.endInput()
    while let successor, !successor.hasEnded { turn.run([successor]) }
    textOutput?.finish()

    guard gate != .shut else { return .noDisplay }
    if options.output.printsStatistics, let supervisor {
      writeToStandardError(supervisor.statistics, waitingAtMost: Program.patienceForStatistics)
    }
    return .finished
  }

  /// How long the work may have to wait for the renderer, or nil if it can begin at once.
  private var longestWaitForDisplay: Seconds? {
    if options.output.requiresDisplay { return Program.waitForRequiredDisplay }
    if options.show.isDaemon && Boot.isInInitramfs { return Program.waitBeforeSwitchRoot }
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
    if options.output.requiresDisplay && !hasDisplay {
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
      if signal.sender == getpid() && [SIGPIPE, SIGXFSZ].contains(signal.number) { continue }

      if signal.isInterruptKey { supervisor?.noteInterruptKey() }
      if let signalHandler {
        signalHandler(signal)
      } else if signal.asksToStop {
        interrupt(by: signal.number, from: signal.sender)
      }
    }
  }

  /// Begins a quick end, and notes the signal that caused it.
  func interrupt(by signal: Int32, from sender: Int32 = 0) {
    interruption = signal
    destination.interrupt(from: sender)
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

  /// Whether the signal stands for Ctrl-C or Ctrl-\ on our terminal.
  var isInterruptKey: Bool { isFromKernel && (number == SIGINT || number == SIGQUIT) }
}
