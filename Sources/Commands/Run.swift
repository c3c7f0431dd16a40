import CSystem
import Input
import ProgressModel
import System

/// `vitrine run`.
func run(_ options: Options, command rawArguments: RawArguments) throws(Failure) -> Int32 {
  let session = try Session(
    options, options.settingsWithWarnings(), catching: [SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM])
  session.emit(.commandStarted)
  session.forwardFlags()
  guard session.startShowing() else { return ExitStatus.noDisplay }

  var wrapped = options.wrapped
  wrapped.arguments = options.operands
  func makeDecoder(isStderr: Bool) -> Decoder {
    options.makeDecoder(
      fallback: .toolsOnly(hint: hint(from: options.operands, isStderr: isStderr)),
      reportsOtherLines: true)
  }
  let command = try WrappedCommand(
    wrapped, rawArguments: rawArguments, makeDecoder: makeDecoder, emit: session.emit)
  var stopSignal: Int32?
  session.passOn = { signal in
    let asksToStop = [SIGTERM, SIGINT, SIGHUP, SIGQUIT].contains(signal.number)
    if asksToStop { stopSignal = signal.number }
    // A terminal's Ctrl-C has reached the command already.
    if !signal.isFromTerminal || signal.number == SIGHUP { command.send(signal: signal.number) }
    return !command.hasEnded || !asksToStop
  }
  session.add(command)
  session.loop.run(isInterruptible: false) { command.hasEnded }
  session.remove(command)
  command.finish(isInterrupted: session.isInterrupted)

  var status: Int32 = 0
  if case .exited(let code) = command.ending { status = code }
  if case .killed(let signal) = command.ending { status = 128 + signal }
  var succeeded = status == 0 || options.goodStatuses.contains(status)
  if let loss = command.loss {
    warn(Failure("cannot pass the command's output on", loss).message)
    if succeeded { (succeeded, status) = (false, ExitStatus.failed) }
  }
  session.emit(
    succeeded
      ? .commandSucceeded
      : .commandFailed(
        status: Int(status), options.failMessage?.displayable(), lastLines: command.lastErrors))

  // Whoever asked the command to stop does not want to wait for a hold.
  session.loop.interruption = session.loop.interruption ?? stopSignal
  session.destination.conclude(in: session.loop)
  // A shell goes on with its script after Ctrl-C unless its child died of it.
  if stopSignal == SIGINT && command.ending == .killed(signal: SIGINT) { Signals.die(of: SIGINT) }
  return succeeded ? 0 : status
}

/// The tool that a command is, where its output alone would not tell.
private func hint(from arguments: [String], isStderr: Bool) -> String? {
  let name = Path.name(of: arguments.first ?? "")
  // pv's stdout is the data, in which a number means nothing.
  if name == "pv" { return isStderr ? name : nil }
  return name == "mender-update" ? "mender" : ["rauc", "mender"].contains(name) ? name : nil
}
