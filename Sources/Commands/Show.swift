import CSystem
import Client
import Display
import Input
import Model
import Session
import Settings
import System

/// Runs plain `vitrine`, which shows stdin, or else stays up for a file, for a listener's clients
/// or for an updater.
func show(_ options: Options, rawArguments: RawArguments) throws(Failure) -> Int32 {
  // These steps come before a daemon detaches, while their errors can still reach the caller.
  let settings = options.settingsWithWarnings()
  for source in options.sources { try source.checkAvailable() }
  if options.isDaemon { Descriptors.closeAll(except: []) }
  let listenerFiles = try makeListenerFiles(options)
  if options.listens, let programName = rawArguments.first ?? nil {
    Boot.surviveSwitchRoot(name: programName)
  }
  let callersTerminals = Console.callersTerminals(isDaemon: options.isDaemon)
  var daemon = options.isDaemon ? try Daemon.detach() : nil

  let kind = sessionKind(for: options)
  let program = try Program(options, settings, kind: kind, callersTerminals: callersTerminals)
  program.forwardFlags()
  try addSources(to: program, listenerFiles, options, settings)

  let plymouth = servePlymouth(for: program, options, settings)

  var input: StandardInput?
  let outcome = program.run {
    daemon?.report(status: ExitStatus.success)
    daemon = nil
    if kind.isResident {
      Boot.notifyReady()
    } else {
      input = StandardInput(feeding: program)
    }
  }

  plymouth?.finish()
  input?.leaveReaderBehind()
  program.supervisor?.listener?.leaveReaderBehind()
  // A daemon whose work never began has not reported yet.
  daemon?.report(status: outcome == .noDisplay ? ExitStatus.noDisplay : ExitStatus.success)
  if let signal = program.interruption { Signals.die(of: signal) }
  if outcome == .noDisplay { return ExitStatus.noDisplay }
  return ExitStatus.after(program.destination.state)
}

private func sessionKind(for options: Options) -> SessionPlan.Kind {
  if options.listens { return .listener }
  if options.file != nil || !options.sources.isEmpty || options.plymouth != nil { return .follower }
  return .pipe
}

/// Makes the listener's FIFO and socket, or returns nil if this process is not to listen.
private func makeListenerFiles(_ options: Options) throws(Failure) -> ListenerFiles? {
  guard options.listens else { return nil }
  let place = listenerPlace(options)
  return options.isPsplash ? try makePsplashFiles(at: place) : try ListenerFiles(place)
}

private func listenerPlace(_ options: Options) -> ListenerPlace {
  ListenerPlace(
    ListenerAddress(fifo: options.fifo), group: options.group,
    fifoMode: options.isPsplash ? ListenerFiles.Mode.ownerAndGroup : ListenerFiles.Mode.ownerOnly)
}

/// Adds the listener, the followed file and the updaters that the options ask for.
private func addSources(
  to program: Program, _ listenerFiles: ListenerFiles?, _ options: Options, _ settings: Settings
)
  throws(Failure)
{
  if let listenerFiles, let supervisor = program.supervisor {
    let listener = try Listener(
      listenerFiles, belongingAt: listenerPlace(options), start: options.start,
      makeDecoder: program.makeDecoder, deliver: supervisor.receive)
    supervisor.listener = listener
    program.add(listener)
  }
  if let path = options.file {
    let follower = FileFollower(
      path: path, makeDecoder: { program.makeDecoder(isFIFO: $0, refuse: warnOnce) },
      deliver: program.addSharedJob(.stream))
    program.add(follower)
  }
  guard !options.sources.isEmpty else { return }
  let desk: any QuestionDesk
  if let supervisor = program.supervisor {
    desk = supervisor
  } else {
    let remote = RemoteDesk(ListenerAddress.find(fifo: options.fifo))
    program.add(remote)
    desk = remote
  }
  for source in options.sources {
    let updater = try source.open(
      emit: program.addJob(.stream), desk: desk, passwordWord: settings.words.password)
    program.add(updater)
  }
}
