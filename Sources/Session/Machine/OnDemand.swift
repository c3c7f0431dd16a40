import Model
import System

/// The state machine of `--on-demand`. It hides the picture while nothing is going on, and shows
/// the picture when work begins.
struct OnDemand {
  private enum Activity: Equatable {
    /// The picture is hidden because nothing is going on, and not because of `@hide`.
    case idle
    case working
    /// An outcome is on its way to the screen. The hold starts when `serial` has been shown.
    case showingOutcome(ProgressState.Status, serial: Int64)
    /// The outcome is on screen, and stays there until the given time.
    case holdingOutcome(ProgressState.Status, until: Seconds)
  }

  private var activity = Activity.idle

  init(_ board: inout JobBoard) { board.setHidden(true) }

  var isIdle: Bool { activity == .idle }

  /// The time at which the hold ends, or infinity if no outcome is being held.
  var deadline: Seconds {
    if case .holdingOutcome(_, let until) = activity { until } else { .infinity }
  }

  /// Gets the board ready for an update, and must be called before that update is applied. New work
  /// clears the last outcome, and any sign of work shows the picture.
  mutating func prepare(_ board: inout JobBoard, for update: Update, from sender: JobID?) {
    switch update.event {
    case .progress, .amount, .enter, .busy:
      guard !board.isOutdated(valueAt: update.time) else { return }
      if board.state.resolved.status == .done && !board.hasRunUnderWay { startAfresh(&board) }
    case .commandStarted:
      if board.state.status.isOutcome && board.beginsNewWork(sender, at: update.time) {
        startAfresh(&board)
      }
    case .done: if board.isOutdated(valueAt: update.time) { return }
    case .fail, .commandFailed: if update.time < board.facts.clearedAt { return }
    case .inTask(_, let event):
      if board.state.resolved.status == .done && !event.isFailure { startAfresh(&board) }
    case .show: break
    default: return
    }
    guard isIdle else { return }
    board.setHidden(false)
    activity = .working
  }

  /// Holds an outcome on screen, and then hides the picture. Returns whether the state changed.
  ///
  /// `serial` is the serial of the board's present state, and everything up to `shownSerial` counts
  /// as being on screen.
  mutating func advance(
    _ board: inout JobBoard, to now: Seconds, serial: Int64, shownSerial: Int64, plan: SessionPlan
  ) -> Bool {
    let status = board.state.resolved.status
    let hasRowAtWork = board.state.tasks.hasActiveRow && !board.state.status.isOutcome
    guard status.isOutcome && !board.hasRunUnderWay && !hasRowAtWork else {
      if !isIdle { activity = .working }
      return false
    }
    switch activity {
    // These patterns match only if the outcome is still the same one.
    case .showingOutcome(status, _), .holdingOutcome(status, _): break
    default: activity = .showingOutcome(status, serial: serial)
    }
    if case .showingOutcome(_, let awaited) = activity, awaited <= shownSerial {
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
