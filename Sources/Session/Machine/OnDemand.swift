import Model
import System

/// `--on-demand`: hides the picture while nothing is going on, and shows it when work begins.
struct OnDemand {
  private enum Activity: Equatable {
    /// Hidden because nothing is going on, and not by `@hide`.
    case idle
    case working
    /// The hold starts when the outcome is on screen.
    case showingOutcome(ProgressState.Status, serial: Int64)
    case holdingOutcome(ProgressState.Status, until: Seconds)
  }

  private var activity = Activity.idle

  init(_ board: inout JobBoard) { board.setHidden(true) }

  var isIdle: Bool { activity == .idle }

  var deadline: Seconds {
    if case .holdingOutcome(_, let until) = activity { until } else { .infinity }
  }

  /// Comes before the update is applied.
  mutating func prepare(_ board: inout JobBoard, for update: Update, from sender: JobID?) {
    switch update.event {
    case .progress, .amount, .enter, .busy:
      guard !board.isOutdated(valueAt: update.time) else { return }
      if board.state.status == .done && !board.hasRunUnderWay { startAfresh(&board) }
    case .commandStarted:
      if board.state.status.isOutcome && board.beginsNewWork(sender, at: update.time) {
        startAfresh(&board)
      }
    case .done: if board.isOutdated(valueAt: update.time) { return }
    case .fail, .commandFailed: if update.time < board.facts.clearedAt { return }
    case .show: break
    default: return
    }
    guard isIdle else { return }
    board.setHidden(false)
    activity = .working
  }

  /// Returns whether the state changed. `serial` is that of the board's present state.
  mutating func advance(
    _ board: inout JobBoard, to now: Seconds, serial: Int64, plan: SessionPlan,
    isShown: (Int64) -> Bool
  ) -> Bool {
    let status = board.state.status
    guard status.isOutcome && !board.hasRunUnderWay else {
      if !isIdle { activity = .working }
      return false
    }
    switch activity {
    case .showingOutcome(status, _), .holdingOutcome(status, _): break
    default: activity = .showingOutcome(status, serial: serial)
    }
    if case .showingOutcome(_, let awaited) = activity, isShown(awaited) {
      activity = .holdingOutcome(status, until: now + plan.hold(after: status))
    }
    guard now >= deadline else { return false }
    board.startAfresh()
    board.setHidden(true)
    activity = .idle
    return true
  }

  private mutating func startAfresh(_ board: inout JobBoard) {
    board.startAfresh()
    if !isIdle { activity = .working }
  }
}
