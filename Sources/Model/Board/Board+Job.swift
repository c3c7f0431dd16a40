import System

// These methods say where a job begins and ends, for its record and its timing. A failed row between
// two others looks like a failure on the screen, but is not the job's end.
extension Board {
  package enum JobPhase {
    case none
    case started
    case ended
    /// A unit has had its outcome, and the run around it goes on. That run's success is no further job.
    case betweenUnits
  }

  var followsJob: Bool { timekeeper != nil || wantsMilestones }

  /// Notes whether an event that has been applied starts a job. `before` is the status that was shown.
  mutating func noteStart(_ event: Event, after before: Work.Status) {
    if case .info(let name, _) = event { noteFact(named: name) }
    if event.change == .commandStarted { recentFacts = [] }
    // A unit of a station may have nothing but its outcome.
    let endsUnit =
      (event.isFailure || event.change == .done) && jobPhase != .ended && hasRunUnderWay
    guard jobPhase != .started, followsJob, event.reportsWork || endsUnit else { return }
    // A value after a failure changes nothing, and so starts nothing.
    guard hasRunUnderWay || !state.whole.status.isOutcome || state.tasks.hasActiveRow else {
      return
    }
    jobPhase = .started
    if event.change != .done { verdict.lastDone = nil }
    add(.start)
    // A command that follows a failure starts the job again, unless that has rows to go on with.
    if before == .failed && state.tasks.isEmpty { timekeeper?.giveUp() }
  }

  /// Tells the timekeeper of an event that has been applied, and notes whether it ends the job.
  mutating func noteProgressOfJob(_ event: Event, from index: Int?, at time: Seconds) {
    guard jobPhase != .ended else { return }
    guard state.whole.status != .notice else {
      timekeeper?.giveUp()
      return
    }
    let sender = index.map { jobs.values[$0] }
    timekeeper?.note(
      event, from: sender?.identity.role == .stream ? sender?.id : nil, leadingTo: state, at: time)
    let hasOwnerEnded =
      owner != nil && sender?.id == owner && sender?.run == nil && event.rowID == nil
      && (event.change == .commandSucceeded || event.isFailure)
    let hasOutcome = state.whole.status.isOutcome && shownStatus.isOutcome && !hasRunUnderWay
    guard hasOwnerEnded || hasOutcome else { return }
    if jobPhase == .betweenUnits && !hasFailed {
      jobPhase = .ended
      return
    }
    if !hasFailed && timekeeper?.job == .ordinary {
      for row in state.tasks.rows where !row.isFinished { timekeeper?.passOver(row) }
      timekeeper?.finish(at: time)
    }
    endJob(isLate: false)
  }

  private mutating func noteFact(named name: String) {
    let row = state.info.first { $0.name == name }
    recentFacts.removeAll { $0.name == name }
    if let row { recentFacts.append(row) }
    add(.info(row ?? InfoRow(name: name, text: "")))
  }

  /// Has the record tell the outcome of a row that no event has ended.
  package mutating func noteOutcome(ofRow id: String) {
    if let index = state.tasks.index(of: id) { noteMilestone(ofRow: index) }
  }

  /// Makes sure that the next job does not take the last guest's results for its own. A row that has been
  /// planned since then waits again.
  package mutating func removeResultsOfLastGuest() {
    guard let end = endOfLastGuest else { return }
    endOfLastGuest = nil
    func isOld(_ row: TaskRow) -> Bool {
      row.phase != .waiting && row.attempt?.startedAt ?? 0 <= end
    }
    let rows = state.tasks.rows
    guard rows.contains(where: isOld) else { return }
    giveUpJob()
    for var row in rows where row.heardAt > end {
      if isOld(row) { row.waitAgain() }
      state.tasks.put(row)
    }
  }

  /// Tells the timekeeper that the job began before this board knew of it.
  package mutating func joinWorkUnderWay() { timekeeper?.join(state) }

  /// Ends a job that has a failed row, since nothing more is to come of it.
  package mutating func endFailedJob() {
    if jobPhase == .started && shownStatus == .failed { endJob(isLate: true) }
  }

  /// Ends a job whose `@done` only waits for the runs around it, because its script has sent `@reset`. That is
  /// how a station under one `run` ends each unit.
  mutating func endPassedJob(for index: Int) {
    guard let done = verdict.lastDone, jobPhase == .started, wantsMilestones, !hasFailed else {
      return
    }
    // A line from the FIFO is taken to come from the script of the job's own run.
    let sender = jobs.keys[index] == .fifo ? owner.flatMap { jobs[$0] } : jobs.values[index]
    guard let sender, runs(beside: sender).isEmpty else { return }
    var passed = self
    passed.state.apply(.done(done.message), at: 0)
    jobPhase = .betweenUnits
    add(.end(Screen(passed), isLate: true))
  }

  private mutating func endJob(isLate: Bool) {
    jobPhase = .ended
    if !isLate { recentFacts = [] }
    guard wantsMilestones else { return }
    var screen = Screen(self)
    if let fault = screen.fault { screen.work.fault = fault }
    add(.end(screen, isLate: isLate))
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
