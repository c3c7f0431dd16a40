import System

extension Board {
  /// Tells the timekeeper of an event that has been applied. `before` is the status that was shown.
  mutating func keepTime(
    of event: Event, from index: Int?, after before: Work.Status, at time: Seconds
  ) {
    let after = shownStatus
    guard after != .notice else {
      timekeeper?.giveUp()
      return
    }
    // A command that follows a failure starts the job again, unless that has rows to go on with.
    if before == .failed && after != .failed && state.tasks.isEmpty { timekeeper?.giveUp() }
    if after == .done && before == .done { return }
    let stream = index.flatMap { jobs.values[$0].identity.role == .stream ? jobs.keys[$0] : nil }
    timekeeper?.note(event, from: stream, leadingTo: state, at: time)
    if after == .done && timekeeper?.job == .ordinary { timekeeper?.finish(at: time) }
  }

  /// The whole as it is drawn. If the job follows a timing, its bar is the share of the time.
  var shownWork: Work {
    var work = reportedWork
    guard let share = timekeeper?.share, work.status != .done, work.status != .notice else {
      return work
    }
    // Marks and messages give a bar to work that has no values.
    if work.status == .busy && work.overall == 0 && work.bytes == nil && share > 0 {
      work.status = .running
    }
    work.overall = share
    return work
  }
}
