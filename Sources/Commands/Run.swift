import CSystem
import Client
import Input
import Model
import Session
import SessionMachine
import System

/// Runs `vitrine run`, which starts a command and shows its progress and its outcome.
///
/// `rawArguments` holds only the command's own words.
func run(_ options: Options, command rawArguments: RawArguments) throws(Failure) -> Int32 {
  let settings = options.look.settingsWithWarnings()
  let program = try Program(
    options, settings, kind: .command, catching: CommandJob.passedSignals)
  if program.supervisor != nil {
    try listenToCommand(of: program, options.place)
  } else if let fifo = options.place.fifo {
    setenv(ListenerAddress.variable, Path.absolute(fifo), 1)
  }
  Identity.Origin.announce(run: program.id)
  let job = CommandJob(options, settings, rawArguments: rawArguments, program: program)
  // The command starts before the renderer, in case there is room for only one more process.
  if !options.output.requiresDisplay { job.start() }
  let outcome = program.run(begin: job.start)
  program.supervisor?.listener?.leaveReaderBehind()
  return outcome == .finished ? job.exitStatus() : ExitStatus.noDisplay
}

/// Makes `program` the listener for every vitrine that its command starts.
///
/// Without `--listen`, the command runs all the same if there is no room for a listener's files.
private func listenToCommand(of program: Program, _ options: PlaceOptions) throws(Failure) {
  let files: ListenerFiles
  if options.listens {
    files = try ListenerFiles(ListenerPlace(options.ownAddress, .passing, group: options.group))
    try program.listen(with: files)
  } else {
    guard let secluded = try ListenerFiles.secluded(for: program.id, group: options.group),
      (try? program.listen(with: secluded)) != nil
    else { return }
    files = secluded
  }
  setenv(ListenerAddress.variable, files.place.address.fifo, 1)
}
