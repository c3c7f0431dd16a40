import Session
import System

/// Runs `vitrine run`, which starts a command and shows its progress and its outcome.
///
/// `rawArguments` holds only the command's own words.
func run(_ options: Options, command rawArguments: RawArguments) throws(Failure) -> Int32 {
  let settings = options.settingsWithWarnings()
  let program = try Program(
    options, settings, kind: .command, catching: CommandJob.passedSignals(options))
  let job = CommandJob(options, settings, rawArguments: rawArguments, program: program)
  // The command starts before the renderer, in case there is room for only one more process.
  if !options.requiresDisplay { job.start() }
  let outcome = program.run(begin: job.start)
  return outcome == .finished ? job.exitStatus() : ExitStatus.noDisplay
}
