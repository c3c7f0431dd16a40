import CSystem
import Client
import Formats
import Input
import Model
import Running
import Session
import Settings
import Storage
import System
import Wire

/// Joins the command of `vitrine run` to the program. It passes events from the command, passes
/// signals to the command, and works out the exit status.
final class CommandJob: Watcher {
  private enum Phase {
    case notStarted
    case running(WrappedCommand)
    /// The command has succeeded, and its data is on the way to storage.
    case flushing(StorageWatch)
    /// `status` is vitrine's exit status. `ending` is nil if the status is not the command's.
    case over(status: Int32, ending: Child.Change?)
  }

  private let options: Options
  private let rawArguments: RawArguments
  private let program: Program
  private let emit: Emit
  private var phase = Phase.notStarted
  /// This is nil with `--no-flush`, and until the command starts.
  private var storage: StorageWatch?
  private let flushingWords: String
  private var hint = LinesHint()
  private let startedAt = monotonicTime()
  /// The row that this run is, if it reports to a listener.
  private var reportedRow: (id: String, command: ImageSurvey.Command)?
  /// This follows the images that other rows have read.
  private var imageWatch: ImageWatch?
  /// The last signal that asked the command to stop, or nil if none has.
  private var stopSignal: Int32?

  init(_ options: Options, _ settings: Settings, rawArguments: RawArguments, program: Program) {
    flushingWords = settings.words[.flushing]
    self.options = options
    self.rawArguments = rawArguments
    self.program = program
    emit = program.addRun()
    emit(.commandStarted)
    // This comes before the command starts, so that a listener learns of this run before it learns
    // of any run that is nested in it.
    program.forwardFlags(to: emit)
    program.add(self)
    if let watch = program.imageWatch { program.add(watch) }
  }

  /// The signals that are passed on to the command. These are all that can be caught, apart from
  /// those with which a terminal stops a whole background group.
  static var passedSignals: [Int32] {
    let ordinary = [
      SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGCONT, SIGTSTP,
      SIGURG,
      SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR, SIGSYS,
    ]
    return ordinary + Signals.realTime + Signals.faults
  }

  // MARK: Starting

  /// Starts the command. A second call does nothing.
  func start() {
    guard case .notStarted = phase else { return }
    if let refusal = program.refusal {
      warn(refusal)
      return conclude(status: ExitStatus.failed, ending: nil, lastLines: [], cause: refusal)
    }
    checkImagesOfOtherRows()
    var wrapped = options.run.wrapped
    wrapped.arguments = options.operands
    wrapped.signals = CommandJob.passedSignals
    if options.run.flushes {
      storage = StorageWatch(
        wrapped, total: options.input.total,
        followsDevice: options.input.format?.readsScriptLines != true,
        flushing: options.run.flushedPath, waitingWords: flushingWords, emit: passOn)
    }
    do {
      let command = try WrappedCommand(
        wrapped, rawArguments: rawArguments, makeDecoder: makeDecoder, storage: storage,
        emit: passOn)
      if let text = program.textOutput, let device = text.terminalDevice {
        command.share(terminal: device, makeWay: text.makeWay)
      }
      phase = .running(command)
      passWaitingSignals(to: command)
      program.signalHandler = { self.receive($0, for: command) }
    } catch {
      warn(error.message)
      conclude(status: ExitStatus.usage, ending: nil, lastLines: [error.message])
    }
  }

  private func checkImagesOfOtherRows() {
    guard program.supervisor == nil, let id = options.input.task else { return }
    let address = options.place.address
    var images = RowImages(at: address)
    let command = ImageSurvey.Command(options.operands, followsPipe: images != nil)
    reportedRow = (id, command)
    images?.failRowsThatWouldMix(with: id, running: command)
    imageWatch = ImageWatch(images?.seen ?? []) {
      var now = RowImages(at: address)
      now?.noteOwnChanges()
    }
    if let imageWatch { program.add(imageWatch) }
  }

  /// The signals that are waiting came before there was a command. So the command gets each of
  /// them, even one that was sent to the whole process group.
  private func passWaitingSignals(to command: WrappedCommand) {
    program.signalHandler = { signal in
      if signal.asksToStop { self.stopSignal = signal.number }
      command.receiveEarly(signal.number)
    }
    program.takeSignals()
  }

  private func makeDecoder(isStderr: Bool) -> Decoder {
    let program = Path.name(of: options.operands.first ?? "")
    let format = Format.toolsOnly(program: program, isStderr: isStderr)
    var decoder = options.input.makeDecoder(
      fallback: format, pattern: self.program.pattern, reportsOtherLines: true)
    // Only the command's exit ends a run.
    decoder.obey = { if $0 != .quit { self.program.destination.obey($0) } }
    return decoder
  }

  // MARK: Running

  private func passOn(_ event: Event) {
    if options.input.format == nil { hint.note(event, at: monotonicTime()) }
    emit(event)
  }

  private func receive(_ signal: Signals.Received, for command: WrappedCommand) {
    if signal.asksToStop { stopSignal = signal.number }
    if command.ending == nil {
      command.receive(signal)
    } else if signal.asksToStop {
      // The command has ended, and only a slow reader of its output was keeping this process.
      finish(command)
    }
  }

  func prepare(_ turn: inout Turn) {
    switch phase {
    case .running(let command):
      command.prepare(&turn)
      storage?.prepare(&turn)
    case .flushing(let storage): storage.prepare(&turn)
    case .notStarted, .over: break
    }
  }

  func handle(_ turn: Turn) {
    switch phase {
    case .running(let command):
      command.handle(turn)
      if command.isOver { finish(command) } else { storage?.handle(turn) }
    case .flushing(let storage):
      storage.handle(turn)
      concludeIfOver(storage)
    case .notStarted, .over: break
    }
  }

  // MARK: Flushing

  private func flush(_ storage: StorageWatch) {
    phase = .flushing(storage)
    program.signalHandler = { signal in
      guard signal.asksToStop else { return }
      self.stopSignal = signal.number
      let status = Signals.shellStatus(forSignal: signal.number)
      self.conclude(status: status, ending: .killed(signal: signal.number), lastLines: [])
    }
    storage.startFlushing()
    concludeIfOver(storage)
  }

  private func concludeIfOver(_ storage: StorageWatch) {
    switch storage.result {
    case .stored: conclude(status: ExitStatus.success, ending: nil, lastLines: [])
    case .failed(let failure):
      warn(failure.message)
      conclude(status: ExitStatus.failed, ending: nil, lastLines: [failure.message.displayable()])
    case nil: break
    }
  }

  // MARK: Ending

  private func finish(_ command: WrappedCommand) {
    command.finish()
    program.imageWatch?.end()
    imageWatch?.end()
    var status = shellStatus(for: command.ending)
    if options.run.goodStatuses.contains(status) { status = ExitStatus.success }
    if let loss = command.loss {
      // A reader that has gone is an everyday thing, of which a command says nothing either.
      if loss.code != EPIPE { warn(Failure("cannot pass the command's output on", loss).message) }
      if status == ExitStatus.success { status = exitStatus(afterLoss: loss) }
    }
    if let text = hint.text { warn(text) }
    if let storage, status == ExitStatus.success { return flush(storage) }
    storage?.look()
    conclude(
      status: status, ending: command.ending, lastLines: command.lastErrorLines)
  }

  /// The status that a shell would give for a command that ended in this way.
  private func shellStatus(for ending: Child.Change?) -> Int32 {
    switch ending {
    case .exited(let status): status
    case .killed(let signal): Signals.shellStatus(forSignal: signal)
    case .stopped, nil: ExitStatus.success
    }
  }

  /// The status for a command that succeeded, but whose output could not all be passed on.
  private func exitStatus(afterLoss loss: Errno) -> Int32 {
    if loss.code == EPIPE { return Signals.shellStatus(forSignal: SIGPIPE) }
    if loss.code == EINTR, let stopSignal { return Signals.shellStatus(forSignal: stopSignal) }
    return ExitStatus.failed
  }

  /// Shows the outcome, and lets the program end. `lastLines` are shown with a failure, and so is
  /// `cause` in the place of `--fail-message`.
  private func conclude(
    status: Int32, ending: Child.Change?, lastLines: [String], cause: String? = nil
  ) {
    phase = .over(status: status, ending: ending)
    program.signalHandler = nil
    storage?.letGo()
    var images = RowImages(at: options.place.address)
    images?.noteOwnChanges()
    if let row = reportedRow, status == ExitStatus.success {
      images?.note(row.id, hasRun: row.command, since: startedAt)
    }
    // What was sent from inside the command comes before its end.
    program.supervisor?.listener?.catchUp()
    let cause = cause ?? options.run.failMessage?.displayable()
    let outcome: Event =
      status == ExitStatus.success
      ? .work(.commandSucceeded, nil)
      : .work(.commandFailed(status: Int(status), lastLines: lastLines), cause)
    emit(outcome)
    tellLateListener(of: outcome)
    program.destination.endInput()
    // Whoever asked the command to stop does not want to wait for a hold.
    if let stopSignal { program.interrupt(by: stopSignal) }
  }

  /// A run that has found no listener may have come in the middle of a restart. So what the next one must know
  /// goes the way of a `send`, or the script's `@done` would hide a failure.
  private func tellLateListener(of ending: Event) {
    guard let address = program.emptyPlace else { return }
    var events = [ending]
    if let id = options.input.task, let row = program.supervisor?.screen.tasks.row(id) {
      let outcome: Change = row.status == .failed ? .fail : row.status == .skipped ? .skip : .done
      events = [.selectTask(id: id), .work(outcome, row.result.isEmpty ? nil : row.result)]
    } else {
      // Only a lasting listener that has come meanwhile is told. One that comes with a stop is the shutdown's.
      guard ending.isFailure, stopSignal == nil, address.expectsListener,
        Identity.Origin.ofThisProcess().script != nil
      else { return }
    }
    let messages = events.map { Message(.event($0)) }
    _ = try? Delivery(messages, to: address).make(waitingUntil: .read)
  }

  /// The status for vitrine to exit with. If vitrine must die of a signal instead, this does not
  /// return.
  func exitStatus() -> Int32 {
    guard case .over(let status, let ending) = phase else {
      // A signal came during the wait for the display, so the command never started.
      Signals.die(of: program.interruption ?? SIGTERM)
    }
    // A shell goes on with its script after Ctrl-C, unless its child died of that signal.
    if stopSignal == SIGINT && ending == .killed(signal: SIGINT) { Signals.die(of: SIGINT) }
    return status
  }
}
