import CSystem
import Input
import ProgressModel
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
  let daemon = options.isDaemon ? try Daemon.detach() : nil

  let session = try Session(options, settings)
  session.forwardFlags()
  if let files {
    let listener = try Listener(files, makeDecoder: session.makeDecoder, emit: session.emit)
    session.presenter?.listener = listener
    session.add(listener)
  }
  if let path = options.file {
    session.add(FileFollower(path: path, makeDecoder: session.makeDecoder, emit: session.emit))
  }
  for source in options.sources { session.add(try source.open(emit: session.emit)) }

  guard session.startShowing() else {
    daemon?.report(status: ExitStatus.noDisplay)
    return ExitStatus.noDisplay
  }
  daemon?.report(status: 0)

  let destination = session.destination
  if options.listens || options.file != nil || !options.sources.isEmpty {
    Boot.notifyReady()
    session.loop.run { destination.wantsToQuit || destination.isReplaced }
  } else {
    showStandardInput(in: session)
  }
  destination.conclude(in: session.loop)
  if let signal = session.loop.interruption { Signals.die(of: signal) }
  return destination.state.status == .failed ? ExitStatus.failed : 0
}

private func showStandardInput(in session: Session) {
  let input = File.standardInput
  if input.isTerminal {
    warn(
      "waiting for progress on standard input: type 42, '42% Writing' or @done, and Ctrl-D to end")
  }
  let source = StreamSource(input, decoder: session.makeDecoder(isFIFO: false), emit: session.emit)
  session.add(source)
  session.loop.run { source.hasEnded || session.destination.wantsToQuit }
  session.remove(source)
  // A producer may go on after its `@quit`.
  if session.destination.wantsToQuit && !source.hasEnded && input.status?.kind == .fifo {
    passOnInBackground(from: input, to: nil)
  }
}
