import Model
import System

/// The state machine of `--on-demand`. It hides the picture while nothing is going on, and shows
/// the picture when work begins.
struct OnDemand {
  /// How work has come to a stop.
  private enum Ending: Equatable {
    case outcome(Work.Status)
    /// A script's last run has succeeded, and the script has not ended.
    case fullBar
  }

  private enum Activity: Equatable {
    /// The picture is hidden because nothing is going on, and not because of `@hide`.
    case idle
    case working
    /// An ending is on its way to the screen. The hold starts when `serial` has been shown.
    case showing(Ending, serial: Int64)
    /// The ending is on screen, and stays there until the given time.
    case holding(Ending, until: Seconds)
  }

  /// A script that has started nothing for this long may be a service that never ends.
  private static let longestRest: Seconds = 60

  private var activity: Activity
  /// The board as it was when its failure was taken down, until the next work begins.
  private var hiddenFailure: Board?

  /// The board may hold a predecessor's work.
  init(_ board: inout Board) {
    let whole = board.state.whole
    let hasWork =
      board.hasRunUnderWay || !board.state.tasks.isEmpty || whole.status != .busy
      || board.verdict.movedAt > 0
    activity = hasWork ? .working : .idle
    board.isVeiled = !hasWork
  }

  var isIdle: Bool { activity == .idle }

  /// The time at which the hold ends, or infinity if nothing is being held.
  var deadline: Seconds {
    if case .holding(_, let until) = activity { until } else { .infinity }
  }

  /// Gets the board ready for an update, and must be called before that update is applied. New work
  /// clears the last outcome, and any sign of work shows the picture.
  mutating func prepare(_ board: inout Board, for update: Update, from sender: JobID) {
    let event = update.event
    if event == .reset && board.shownStatus == .notice && !board.hasRunUnderWay {
      // Nothing is going on behind a notice.
      activity = .idle
      board.isVeiled = true
    }
    guard event.asksToBeSeen, update.time >= board.verdict.resetAt else { return }
    if let earlier = hiddenFailure, earlier.verdict.resetAt == board.verdict.resetAt,
      OnDemand.continues(earlier, update, from: board.jobs[sender])
    {
      board.resume(earlier)
    }
    hiddenFailure = nil
    let followsOutcome: Bool
    if event == .commandStarted {
      followsOutcome =
        board.state.whole.status.isOutcome && board.beginsNewWork(sender, at: update.time)
    } else {
      let isWork =
        event.rowID != nil || event.change?.sort == .value || event.change?.sort == .beginning
      followsOutcome =
        isWork && !event.isFailure && board.shownStatus == .done
        && update.time >= board.verdict.movedAt && !board.hasRunUnderWay
    }
    if followsOutcome { board.startAfresh() }
    if isIdle { board.state.isHidden = false }
    if isIdle || followsOutcome { activity = .working }
    board.isVeiled = false
  }

  /// Whether an update belongs to the job that has failed, which has only paused. It would otherwise
  /// end in Done.
  private static func continues(_ failed: Board, _ update: Update, from job: Job?) -> Bool {
    if case .plan = update.event { return false }
    let tasks = failed.state.tasks
    if let id = update.event.rowID {
      return tasks.hasFailedRow && tasks.row(id)?.isFinished != true
    }
    guard let job else { return false }
    guard update.event.change == .done else {
      return update.event == .commandStarted && job.identity.role == .run
        && failed.keepsStatement(against: job)
    }
    // A line of unknown origin may come from the script that has failed, and so may an older script's.
    guard let origin = job.identity.origin else { return true }
    let isOlder = origin.script.map { $0.startedAt ?? 0 <= failed.verdict.failedAt } ?? false
    return tasks.hasFailedRow || isOlder || failed.keepsStatement(against: job)
  }

  /// Holds an ending on screen, and then hides the picture. Returns whether the state changed.
  ///
  /// `serial` is the serial of the board's present state, and everything up to `shownSerial` counts
  /// as being on screen.
  mutating func advance(
    _ board: inout Board, to now: Seconds, serial: Int64, shownSerial: Int64, plan: SessionPlan
  ) -> Bool {
    guard let ending = OnDemand.ending(of: board) else {
      if !isIdle { activity = .working }
      return false
    }
    switch activity {
    // These patterns match only if the ending is still the same one.
    case .showing(ending, _), .holding(ending, _): break
    case .idle, .working, .showing, .holding: activity = .showing(ending, serial: serial)
    }
    if case .showing(_, let awaited) = activity, awaited <= shownSerial {
      var hold = OnDemand.longestRest
      if case .outcome(let status) = ending { hold = plan.hold(afterFailure: status == .failed) }
      activity = .holding(ending, until: now + hold)
    }
    guard now >= deadline else { return false }
    if ending == .outcome(.failed) { hiddenFailure = board }
    // Nothing may keep the picture's copy in memory.
    hiddenFailure?.image = nil
    board.startAfresh()
    board.isVeiled = true
    activity = .idle
    return true
  }

  private static func ending(of board: Board) -> Ending? {
    // The failed row of a job that has just been resumed is no ending.
    guard !board.awaitsGuest else { return nil }
    let status = board.shownStatus
    guard status.isOutcome || board.awaitsEndOfScript, !board.hasRunUnderWay else { return nil }
    return status.isOutcome ? .outcome(status) : .fullBar
  }
}

extension Event {
  /// Whether this event brings back a picture that the session has hidden by itself.
  var asksToBeSeen: Bool {
    switch self {
    case .work(let change, _): change != .message && change != .skip
    case .row, .plan, .begin, .selectTask, .notice: true
    case .visibility(let isHidden): !isHidden
    case .label, .info, .log, .mark, .reset: false
    }
  }
}
