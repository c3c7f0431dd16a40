import Model
import Renderer
import Session
import Settings
import System
import Wire

// This extension turns the flags into what a session and its renderer need to know.
extension Options {
  /// The rules that a session of this `kind` is to follow.
  func plan(_ settings: Settings, kind: SessionPlan.Kind) -> SessionPlan {
    var plan = SessionPlan(kind)
    plan.hold = hold
    plan.holdAfterFailure = holdFailed ?? hold
    plan.exitPolicy = exitPolicy
    plan.isOnDemand = isOnDemand
    plan.endsAtTerminalSwitch = endsAtTerminalSwitch
    plan.showsLog = settings.logLines > 0
    plan.escapeShowsLog = settings.input.escapeShowsLog
    plan.yesWord = settings.inState(.asking).words.yes.displayable(limit: Limits.choiceBytes)
    plan.noWord = settings.inState(.asking).words.no.displayable(limit: Limits.choiceBytes)
    if case .seconds(let duration) = settings.bar.duration { plan.longestAnimation = duration }
    return plan
  }

  func rendererConfiguration(_ settings: Settings, kind: SessionPlan.Kind) -> Renderer.Configuration
  {
    var configuration = Renderer.Configuration(settings: settings, output: output, start: start)
    configuration.isResident = kind == .listener || !sources.isEmpty || exitPolicy != .restore
    configuration.forks = forks
    return configuration
  }

  /// Warns of the given flags that a feeder cannot obey. `listener` is the path of the FIFO.
  func warnOfFlagsWithoutEffect(listener: String) {
    guard !givenFlags.isEmpty else { return }
    let ignored = Flag.forOwnDisplay.filter { givenFlags.contains($0) }
    guard !ignored.isEmpty else { return }
    let names = ignored.joined(separator: ", ")
    warn("the listener at \(listener) has the screen and keeps its own settings; ignoring \(names)")
  }
}
