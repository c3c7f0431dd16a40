import CSystem
import Client
import Input
import Model
import Prompts
import Session
import SessionMachine
import Settings
import System
import Wire

/// Runs `vitrine ask`. It asks through the listener if one is up, and otherwise by itself.
func ask(_ options: Options) throws(Failure) -> Int32 {
  let question = try Question(options)
  let terminal = try openTerminal(options)
  let address = options.place.address
  let hasListener = options.output.named == nil && address.hasListener
  let answer =
    hasListener
    ? try ask(question, options, through: address, terminal: terminal)
    : try askAlone(question, options, terminal: terminal)
  return try report(answer, to: question, options)
}

/// Returns the terminal that `--text` names, or else our own.
private func openTerminal(_ options: Options) throws(Failure) -> File? {
  let flags = O_RDWR | O_NONBLOCK
  func path(of descriptor: Int32) -> String? { ttyname(descriptor).map { String(cString: $0) } }
  if let device = options.output.textDevice {
    guard let path = device == "-" ? path(of: STDERR_FILENO) : device else { return nil }
    return try attempt("ask on \(path)", File.open(path, flags))
  }
  // A script of the initramfs has the console on its stdin, but has no controlling terminal.
  return (try? File.open("/dev/tty", flags))
    ?? path(of: STDIN_FILENO).flatMap { try? File.open($0, flags) }
}

private func ask(
  _ asked: Question, _ options: Options, through address: ListenerAddress, terminal: File?
)
  throws(Failure) -> Answer
{
  let settings = options.look.settingsWithWarnings()
  let ignored = options.look.assignments.filter {
    !asked.isConfirmation || !Question.wordKeys.contains($0.key)
  }
  options.warnOfIgnored(
    ignored.map { $0.origin.starts(withText: "--set") ? "--set " + $0.key : $0.origin }
      + options.givenFlags.filter { ["--config", "--splash", "--size", "--on-exit"].contains($0) },
    listener: address.fifo)
  // The listener has its own words for an empty choice, and our terminal has ours.
  var own = asked
  let words = settings.inState(.asking).words
  own.nameEmptyChoices(no: words[.no].displayable(), yes: words[.yes].displayable())

  let signals = try attempt("catch signals", Signals(catching: Program.stopSignals + [SIGQUIT]))
  let remote = RemoteQuestion(
    asked, to: address, terminal: terminal.map { OwnTerminal($0, own, settings) })
  var stopSignal: Int32?
  let stops = SignalWatcher(signals) { signal in
    guard signal.asksToStop else { return }
    stopSignal = signal.number
    remote.withdraw(isInterrupted: signal.isInterruptKey)
  }
  var turn = Turn()
  while true {
    turn.run([stops, remote])
    guard let answer = remote.answer else { continue }
    if let stopSignal { Signals.die(of: stopSignal) }
    return answer
  }
}

private func askAlone(_ question: Question, _ options: Options, terminal: File?) throws(Failure)
  -> Answer
{
  var own = options
  // The terminal gets the question, and none of the progress that there is not.
  own.output.textDevice = nil
  let program = try Program(own, options.look.settingsWithWarnings(), kind: .question)
  guard let supervisor = program.supervisor else {
    return .unasked("there is no session to ask in")
  }
  // The question can be asked all the same if there is no room for a socket.
  for address in options.place.ownAddress.ofLoneQuestions {
    guard let files = try? ListenerFiles(ListenerPlace(address, .passing)) else { continue }
    try program.listen(with: files)
    break
  }
  var answer = Answer.unasked("the question was not answered")
  _ = supervisor.ask(question, for: getpid(), terminal: terminal.map { .passed($0) } ?? .none) {
    answer = $0
    supervisor.interrupt(from: 0)
  }
  _ = program.run {}
  if let signal = program.interruption { Signals.die(of: signal) }
  return answer
}

/// Prints the answer, and returns the exit status.
private func report(_ answer: Answer, to question: Question, _ options: Options) throws(Failure)
  -> Int32
{
  // A choice is printed as the script gave it, and not as it was shown.
  func line(_ index: Int) -> String {
    let given = options.asking.choices.dropFirst(max(0, index)).first
    return (given?.value ?? Choice(given?.text ?? "").name) + "\n"
  }
  switch answer {
  case .chosen(let index) where question.isConfirmation:
    return index == Choices.yes ? ExitStatus.success : ExitStatus.failed
  case .chosen(let index): try output(line(index))
  case .ticked(let indices): try output(indices.map(line).joined())
  case .typed(let text):
    try attempt("write the answer", text.write(to: .standardOutput))
    if !question.isSecret { try output("\n") }
  case .cancelled: return ExitStatus.failed
  case .timedOut: return ExitStatus.timedOut
  case .unasked(let reason):
    warn(reason)
    return ExitStatus.noDisplay
  }
  return ExitStatus.success
}
