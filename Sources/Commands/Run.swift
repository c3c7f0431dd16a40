import CSystem
import Formats
import Input
import Model
import Session
import System

/// `vitrine run`.
func run(_ options: Options, command rawArguments: RawArguments) throws(Failure) -> Int32 {
  let settings = options.settingsWithWarnings()
  let program = try Program(options, settings, kind: .command, catching: passedSignals(options))
  let job = Run(options, rawArguments: rawArguments, program: program)
  // The command comes before the renderer, in case there is room for only one more process.
  if !options.requiresDisplay { job.start() }
  guard program.run(begin: job.start) == .finished else { return ExitStatus.noDisplay }
  return job.exitStatus()
}

/// All that can be caught, apart from those with which a terminal stops a whole background group.
private func passedSignals(_ options: Options) -> [Int32] {
  let ordinary = [
    SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGCONT, SIGTSTP, SIGURG,
    SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR, SIGSYS,
  ]
  // A renderer in this process needs its crash handlers.
  return ordinary + Signals.realTime + (options.forks ? Signals.faults : [])
}

/// Joins a command to the program: its events, the signals, and its outcome.
private final class Run: Watcher {
  private enum Phase {
    case notStarted
    case running(WrappedCommand)
    case over(status: Int32, ending: Child.Change?)
  }

  private let options: Options
  private let rawArguments: RawArguments
  private let program: Program
  private let emit: Emit
  private var phase = Phase.notStarted
  /// The last signal that asked the command to stop.
  private var stopSignal: Int32?

  init(_ options: Options, rawArguments: RawArguments, program: Program) {
    self.options = options
    self.rawArguments = rawArguments
    self.program = program
    emit = program.addJob(.run)
    emit(.commandStarted)
    // Before the command starts, so that a listener knows this run before any inside it.
    program.forwardFlags()
    program.add(self)
  }

  /// Does nothing the second time.
  func start() {
    guard case .notStarted = phase else { return }
    var wrapped = options.wrapped
    wrapped.arguments = options.operands
    wrapped.signals = passedSignals(options)
    do {
      let command = try WrappedCommand(
        wrapped, rawArguments: rawArguments, makeDecoder: makeDecoder, emit: emit)
      phase = .running(command)
      // Those that are waiting came before there was a command, whoever else got them.
      program.signalHandler = { signal in
        if signal.asksToStop { self.stopSignal = signal.number }
        command.send(signal.number)
      }
      program.takeSignals()
      program.signalHandler = { self.receive($0, for: command) }
    } catch {
      warn(error.message)
      conclude(status: ExitStatus.usage, ending: nil, lastLines: [error.message])
    }
  }

  private func makeDecoder(isStderr: Bool) -> Decoder {
    options.makeDecoder(
      fallback: .toolsOnly(hint: hint(from: options.operands, isStderr: isStderr)),
      reportsOtherLines: true)
  }

  private func receive(_ signal: Signals.Received, for command: WrappedCommand) {
    if signal.asksToStop { stopSignal = signal.number }
    guard command.ending != nil else { return command.receive(signal) }
    // It has ended, and only a slow reader of its output keeps us.
    if signal.asksToStop { finish(command) }
  }

  func prepare(_ turn: inout Turn) {
    if case .running(let command) = phase { command.prepare(&turn) }
  }

  func handle(_ turn: Turn) {
    guard case .running(let command) = phase else { return }
    command.handle(turn)
    if command.isOver { finish(command) }
  }

  private func finish(_ command: WrappedCommand) {
    command.finish()
    var status: Int32 = 0
    if case .exited(let code) = command.ending { status = code }
    if case .killed(let signal) = command.ending { status = Signals.shellStatus(forSignal: signal) }
    if options.goodStatuses.contains(status) { status = 0 }
    if let loss = command.loss {
      // A reader that has gone is an everyday thing, of which a command says nothing either.
      if loss.code != EPIPE { warn(Failure("cannot pass the command's output on", loss).message) }
      if status == 0 { status = exitStatus(afterLoss: loss) }
    }
    conclude(status: status, ending: command.ending, lastLines: command.lastErrors)
  }

  private func exitStatus(afterLoss loss: Errno) -> Int32 {
    if loss.code == EPIPE { return Signals.shellStatus(forSignal: SIGPIPE) }
    if loss.code == EINTR, let stopSignal { return Signals.shellStatus(forSignal: stopSignal) }
    return ExitStatus.failed
  }

  private func conclude(status: Int32, ending: Child.Change?, lastLines: [String]) {
    phase = .over(status: status, ending: ending)
    program.signalHandler = nil
    let message = options.failMessage?.displayable()
    emit(
      status == 0
        ? .commandSucceeded : .commandFailed(status: Int(status), message, lastLines: lastLines))
    program.destination.endInput()
    // Whoever asked the command to stop does not want to wait for a hold.
    if let stopSignal { program.interrupt(by: stopSignal) }
  }

  func exitStatus() -> Int32 {
    guard case .over(let status, let ending) = phase else {
      // A signal came while we waited for the display.
      Signals.die(of: program.interruption ?? SIGTERM)
    }
    // A shell goes on with its script after Ctrl-C unless its child died of it.
    if stopSignal == SIGINT && ending == .killed(signal: SIGINT) { Signals.die(of: SIGINT) }
    return status
  }
}

/// The tool that a command is, where its output alone would not tell.
private func hint(from arguments: [String], isStderr: Bool) -> String? {
  let name = Path.name(of: arguments.first ?? "")
  // pv's stdout is the data, in which a number means nothing.
  if name == "pv" { return isStderr ? name : nil }
  return name == "mender-update" ? "mender" : ["rauc", "mender"].contains(name) ? name : nil
}
