import Display
import Model
import Renderer
import Session
import SessionMachine
import Settings
import System
import Wire

// This extension turns the flags into what a session and its renderer need to know.
extension Options {
  /// The rules that a session of this `kind` is to follow.
  func plan(_ settings: Settings, kind: SessionPlan.Kind) -> SessionPlan {
    var plan = SessionPlan(kind)
    plan.hold = output.hold
    plan.holdAfterFailure = output.holdFailed ?? output.hold
    // A file outlasts the run, so it must get the outcome even when a signal ends that run.
    let isRunIntoFile = if case .png = output.choice { kind == .command } else { false }
    plan.exitPolicy = output.exitPolicy ?? (isRunIntoFile ? .keep : .restore)
    plan.letsFailureLinger = letsFailureLinger
    // A run's own place can be reached only from inside, where nobody sits to give an answer, unless
    // the script has chosen to do without a display.
    if kind == .command { plan.awaitsAnswersFromElsewhere = place.listens || output.named != nil }
    plan.listensDuringHold = kind == .command && place.listens
    plan.isOnDemand = output.isOnDemand
    plan.endsAtTerminalSwitch = output.endsAtTerminalSwitch
    plan.showsLog = settings.logLines > 0
    plan.escapeShowsLog = settings.input.escapeShowsLog
    plan.yesWord = settings.inState(.asking).words[.yes].displayable(limit: Limits.choiceBytes)
    plan.noWord = settings.inState(.asking).words[.no].displayable(limit: Limits.choiceBytes)
    if case .seconds(let duration) = settings.bar.duration { plan.longestAnimation = duration }
    return plan
  }

  private var letsFailureLinger: Bool {
    command == .run && output.holdFailed == nil && output.hold == 0 && output.exitPolicy == nil
  }

  func rendererConfiguration(_ settings: Settings, kind: SessionPlan.Kind) -> Renderer.Configuration
  {
    var configuration = Renderer.Configuration(
      settings: settings, output: output.choice, start: start)
    configuration.isResident =
      kind == .listener || show.hasSources || output.exitPolicy ?? .restore != .restore
      || letsFailureLinger
    if letsFailureLinger {
      configuration.typedOnTerminals = Console.callersTerminals(isDaemon: true)
    }
    return configuration
  }

  /// Warns of the given flags that a feeder cannot obey. `listener` is the path of the FIFO.
  func warnOfFlagsWithoutEffect(listener: String, including others: [String] = []) {
    guard !givenFlags.isEmpty else { return }
    warnOfIgnored(
      (Flag.forOwnDisplay + others).filter { givenFlags.contains($0) }, listener: listener)
  }

  func warnOfIgnored(_ ignored: [String], listener: String) {
    guard !ignored.isEmpty else { return }
    let names = ignored.joined(separator: ", ")
    warn("the listener at \(listener) has the screen and keeps its own settings; ignoring \(names)")
  }
}
