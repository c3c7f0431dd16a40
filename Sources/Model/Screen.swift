import System

/// What is shown. The picture, `status`, `parse`, `--text` and the exit status are all made from
/// this, and `init(_:)` is the only place where it is worked out, so they cannot disagree.
package struct Screen: Equatable, Sendable {
  /// The whole as it is drawn. With a checklist, its value and its failure come from the rows.
  package var work = Work()
  package var tasks = Checklist()
  package var labels = Labels()
  package var info: [InfoRow] = []
  /// The last lines that were not progress, with the oldest first.
  package var log: [String] = []
  /// What the placeholders in the settings' texts stand for.
  package var machine = Machine()
  package var isHidden = false
  /// Whether nothing is known to be working, so that a bar which stands still has not stalled.
  package var isResting = false
  /// The time left and the rate, which hold until `estimateExpiry`.
  package var estimate: Estimate?
  package var estimateExpiry = -Seconds.infinity
  /// When the whole job will end, if it follows a timing.
  package var forecast: Forecast?
  /// A prompt or the log, which the session lays over the rest.
  package var overlay: Overlay?
  /// Whether a splash has turned into the screen of an update. The session adds this too.
  package var isUpdate = false

  package init() {}

  package init(_ board: Board) {
    work = board.shownWork
    tasks = board.state.tasks
    labels = board.state.labels
    info = board.state.info
    log = board.state.log
    isHidden = board.isHidden
    isResting = board.verdict.pace != .working
    estimate = board.estimator.shown
    estimateExpiry = board.estimator.expiry
    forecast = work.status.isWork ? board.timekeeper?.forecast : nil
    board.state.ownTexts.apply(to: &self)
  }

  package var title: String { labels[.title] }

  /// How the job stands. A failed row has failed the job even while other rows go on, although it
  /// is then drawn only as a mark in the list.
  package var status: Work.Status { tasks.hasFailedRow ? .failed : work.status }

  /// The failure of the whole, or else that of the first failed row.
  package var fault: Work.Fault? {
    work.status == .failed ? work.fault : tasks.firstFailedRow?.work.fault
  }

  /// The rows that a screen can come to show. An outcome may list them all.
  package var shownTasks: Checklist { work.status.isOutcome ? tasks : tasks.thinned }

  package func estimate(at time: Seconds) -> Estimate? {
    var measured = time < estimateExpiry ? estimate : nil
    measured?.isForWholeJob = (work.span?.end ?? 1) == 1
    guard let seconds = forecast?.secondsLeft(at: time) else { return measured }
    return Estimate(secondsLeft: seconds, bytesPerSecond: measured?.bytesPerSecond)
  }

  /// When `estimate(at:)` next changes by itself, or infinity.
  package func nextEstimate(after time: Seconds) -> Seconds {
    let counts = time < forecast?.expiry ?? -.infinity
    return min(
      counts ? time.rounded(.down) + 1 : .infinity,
      time < estimateExpiry ? estimateExpiry : .infinity)
  }
}

// These are the parts of the screen that a session asks for in every turn, without the rest.
extension Board {
  /// See `Screen.status`.
  package var hasFailed: Bool { state.whole.status == .failed || state.tasks.hasFailedRow }
  package var isHidden: Bool { isVeiled || state.isHidden }

  /// Done or Failed if the screen shows that. Otherwise this is the status of the whole's own work.
  package var shownStatus: Work.Status {
    guard state.tasks.hasFailedRow && state.whole.status != .failed else {
      return state.whole.status
    }
    return state.tasks.hasActiveRow ? .running : .failed
  }

  /// The whole, as the producers' own values make it.
  var reportedWork: Work {
    guard !state.tasks.isEmpty && state.whole.status != .notice else { return state.whole }
    var work = state.whole
    work.status = shownStatus
    work.value = work.status == .done ? 1 : state.tasks.value
    work.overall = work.value ?? 0
    work.span = nil
    work.bytes = nil
    if !work.status.isOutcome {
      work.status = work.value != nil || state.tasks.hasFailedRow ? .running : .busy
    }
    guard work.status == .failed, let row = state.tasks.firstFailedRow?.work else { return work }
    // What the script says of the whole comes before what a row says of itself.
    if !work.fault.hasOwnMessage {
      work.message = row.message
      work.fault.hasOwnMessage = row.fault.hasOwnMessage
    }
    work.fault.cause = work.fault.cause ?? row.fault.cause
    // The row's command is nearer to the cause than the script that has given up after it.
    if row.fault.exitStatus != nil {
      work.fault.exitStatus = row.fault.exitStatus
      work.fault.lastLines = row.fault.lastLines
    }
    return work
  }
}
