import CSystem
import Client
import Display
import Input
import Model
import Session
import Settings
import System

/// Plain `vitrine`: shows stdin, or stays up for a file, a listener's clients or an updater.
func show(_ options: Options, rawArguments: RawArguments) throws(Failure) -> Int32 {
  let settings = options.settingsWithWarnings()
  for source in options.sources { try source.checkAvailable() }
  if options.isDaemon { Descriptors.closeAll(except: []) }
  let address = ListenerAddress(fifo: options.fifo)
  let files =
    options.listens
    ? try ListenerFiles(address, group: options.group, fifoMode: options.isPsplash ? 0o660 : 0o600)
    : nil
  if options.listens, let name = rawArguments.first ?? nil { Boot.surviveSwitchRoot(name: name) }
  let callersTerminals = Console.callersTerminals(isDaemon: options.isDaemon)
  var daemon = options.isDaemon ? try Daemon.detach() : nil

  let follows = options.file != nil || !options.sources.isEmpty
  let kind: SessionPlan.Kind = options.listens ? .listener : follows ? .follower : .pipe
  let program = try Program(options, settings, kind: kind, callersTerminals: callersTerminals)
  program.forwardFlags()
  try addSources(to: program, files, options)

  var input: StandardInput?
  let outcome = program.run {
    daemon.take()?.report(status: 0)
    if kind.isResident { Boot.notifyReady() } else { input = StandardInput(feeding: program) }
  }
  input?.leaveReaderBehind()
  program.supervisor?.listener?.leaveReaderBehind()
  daemon?.report(status: outcome == .noDisplay ? ExitStatus.noDisplay : 0)
  if let signal = program.interruption { Signals.die(of: signal) }
  if outcome == .noDisplay { return ExitStatus.noDisplay }
  return program.destination.state.status == .failed ? ExitStatus.failed : 0
}

private func addSources(to program: Program, _ files: ListenerFiles?, _ options: Options)
  throws(Failure)
{
  if let files, let supervisor = program.supervisor {
    let listener = try Listener(
      files, start: options.start, makeDecoder: program.makeDecoder, deliver: supervisor.receive)
    supervisor.listener = listener
    program.add(listener)
  }
  if let path = options.file {
    program.add(
      FileFollower(
        path: path, makeDecoder: { program.makeDecoder(isFIFO: $0, refuse: warnOnce) },
        deliver: program.addSharedJob(.stream)))
  }
  for source in options.sources { program.add(try source.open(emit: program.addJob(.stream))) }
}

/// Reads it until it ends or says `@quit`.
private final class StandardInput: Watcher {
  private let source: StreamSource
  private let destination: any Destination

  init(feeding program: Program) {
    if File.standardInput.isTerminal {
      warn(
        "waiting for progress on standard input: type 42, '42% Writing' or @done, and Ctrl-D to end"
      )
    }
    source = StreamSource(
      .standardInput, decoder: program.makeDecoder(isFIFO: false, refuse: warnOnce),
      emit: program.addJob(.stream))
    destination = program.destination
    program.add(self)
  }

  func prepare(_ turn: inout Turn) { if !destination.hasQuit { source.prepare(&turn) } }

  func handle(_ turn: Turn) {
    source.handle(turn)
    if source.hasEnded { destination.endInput() }
  }

  /// A producer may go on after its `@quit`.
  func leaveReaderBehind() {
    guard destination.hasQuit && !source.hasEnded && File.standardInput.status?.kind == .fifo else {
      return
    }
    try? passOnInBackground(from: .standardInput, to: nil)
  }
}
