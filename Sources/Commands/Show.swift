import CSystem
import Client
import Display
import Graphics
import Input
import Model
import Plymouth
import Prompts
import Scene
import Session
import SessionMachine
import Settings
import System
import Wire

/// Runs plain `vitrine`, which shows stdin, or else stays up for a file, for a listener's clients
/// or for an updater.
func show(_ options: Options, rawArguments: RawArguments) throws(Failure) -> Int32 {
  // These steps come before a daemon detaches, while their errors can still reach the caller.
  let settings = options.look.settingsWithWarnings()
  if options.show.asksPasswords { try PasswordAgent.checkAvailable() }
  if options.show.isDaemon {
    for path in settings.assetPaths.flatMap(Asset.files(at:)) where access(path, R_OK) != 0 {
      let cause = Errno.last
      warn(Failure("cannot read \(path)", cause).message)
    }
    Descriptors.closeAll(except: [])
  }
  let listenerFiles: ListenerFiles?
  do {
    listenerFiles = try makeListenerFiles(options)
  } catch {
    if options.show.isDaemon && options.place.ownAddress.hasListener {
      return joinListener(options)
    }
    // Plymouth's socket needs no file, and a disk's password may depend on it.
    guard options.show.plymouth?.ownsConsoles == true else { throw error }
    warn(error.message)
    listenerFiles = nil
  }
  if options.place.listens, let programName = rawArguments.first ?? nil {
    Boot.surviveSwitchRoot(name: programName)
  }
  let callersTerminals = Console.callersTerminals(isDaemon: options.show.isDaemon)
  var daemon = options.show.isDaemon ? try Daemon.detach() : nil

  let kind = sessionKind(for: options)
  let program = try Program(options, settings, kind: kind, callersTerminals: callersTerminals)
  if let listenerFiles {
    try program.listen(with: listenerFiles, belongingAt: listenerPlace(options))
  }
  program.forwardFlags(to: program.addStream())
  try addSources(to: program, options, settings)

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
  return ExitStatus.after(program.destination.screen)
}

/// Does what is left of `--listen --daemon` when a listener is up already, which is to pass on the
/// words of the flags.
private func joinListener(_ options: Options) -> Int32 {
  let address = options.place.ownAddress
  options.warnOfFlagsWithoutEffect(
    listener: address.fifo,
    including: ["--record", "--timing", "--resume", "--file", "--source", "--group", "--text"])
  let events = options.flagsAsEvents
  if !events.isEmpty {
    _ = try? Delivery(events.map { Message(.event($0)) }, to: address).make(waitingUntil: .read)
  }
  return ExitStatus.success
}

private func sessionKind(for options: Options) -> SessionPlan.Kind {
  if options.place.listens { return .listener }
  if options.show.file != nil || options.show.hasSources || options.show.plymouth != nil {
    return .follower
  }
  return .pipe
}

/// Makes the listener's FIFO and socket, or returns nil if this process is not to listen.
private func makeListenerFiles(_ options: Options) throws(Failure) -> ListenerFiles? {
  guard options.place.listens else { return nil }
  let place = listenerPlace(options)
  return options.show.isPsplash ? try makePsplashFiles(at: place) : try ListenerFiles(place)
}

private func listenerPlace(_ options: Options) -> ListenerPlace {
  ListenerPlace(
    options.place.ownAddress, .lasting, group: options.place.group,
    fifoMode: options.show.isPsplash
      ? ListenerFiles.Mode.ownerAndGroup : ListenerFiles.Mode.ownerOnly)
}

/// Adds the followed file and the updaters that the options ask for.
private func addSources(to program: Program, _ options: Options, _ settings: Settings)
  throws(Failure)
{
  if let path = options.show.file {
    let follower = FileFollower(
      path: path, makeDecoder: { program.makeDecoder(isFIFO: $0, refuse: warnOnce) },
      deliver: program.addSharedStream())
    program.add(follower)
  }
  func describe(_ delay: BootDelay) -> String {
    settings.words.describe(
      delayBy: delay.name.displayable().abridged(to: 100), seconds: delay.seconds,
      limit: delay.limit, others: delay.others)
  }
  for source in options.show.sources {
    program.add(source.open(describe: describe, emit: program.addStream()))
  }
  guard options.show.asksPasswords else { return }
  let desk: any QuestionDesk
  if let supervisor = program.supervisor {
    desk = supervisor
  } else {
    let remote = RemoteDesk(options.place.address)
    program.add(remote)
    desk = remote
  }
  program.add(try PasswordAgent(desk: desk, usualMessage: settings.words[.password]))
}
