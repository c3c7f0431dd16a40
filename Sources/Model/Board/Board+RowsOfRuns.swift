import System

// These rules keep one job's rows from counting for the next, as for two units on a station.
//
// A row belongs to the run inside which it was first named. Once that run has ended, its results stay on the
// screen, because the next run may be another part of the same work. But they are inherited for a later run,
// so that its script skips nothing. If that run names one of them again, it is doing the same job again.
extension Board {
  /// Call this before a producer's news of the row `id` is applied. Returns the row's owner from now on, or
  /// nil if that stays as it is.
  mutating func prepare(
    row id: String, for event: Event, from index: Int, at time: Seconds
  ) -> TaskRow.Owner? {
    defer { noteRunOfRows(around: index) }
    let place = state.tasks.index(of: id)
    // Most news is a value for a row at work, which must stay cheap.
    if let place, event.isPassing {
      guard state.tasks.marks[place].status.isFinished, event.change?.sort != .message else {
        return nil
      }
    }
    guard let job = wholeJob(around: index), let run = job.run else { return nil }
    if let place {
      guard let earlier = endedOwner(ofRow: place), earlier.since < run.since else { return nil }
      if state.tasks.marks[place].status.isFinished { withdraw(row: place, of: earlier, for: job) }
    }
    return TaskRow.Owner(run: job.id, since: max(time, run.since))
  }

  /// Takes back a result that `job` is about to replace, and the others of that run with it.
  private mutating func withdraw(row place: Int, of earlier: TaskRow.Owner, for job: Job) {
    let rowsOfRun = state.tasks.rows.filter { $0.owner?.run == earlier.run }
    // A record has told of these rows, and a list with work left must keep its order.
    guard recordNotes == nil && rowsOfRun.allSatisfy({ $0.isFinished }) else {
      var row = state.tasks.rows[place]
      row.waitForNextAttempt()
      return state.tasks.put(row)
    }
    keepRows(state.tasks.rows.filter { $0.owner?.run != earlier.run }, around: job.identity)
  }

  /// A job with files of its own must not find the results of runs that have ended.
  package mutating func removeResultsOfEndedRuns(before job: Identity) {
    let kept = state.tasks.rows.indices.filter {
      !state.tasks.marks[$0].status.isFinished || endedOwner(ofRow: $0) == nil
    }
    guard recordNotes == nil && kept.count < state.tasks.rows.count else { return }
    keepRows(kept.map { state.tasks.rows[$0] }, around: job)
  }

  private mutating func keepRows(_ rows: [TaskRow], around job: Identity) {
    if job.origin?.runs.contains(where: { jobs[$0]?.run != nil }) == true {
      // The job of the outer run goes on.
      state.tasks = Checklist()
      unsaved = .all
      add(.reset)
    } else {
      giveUpJob()
    }
    for row in rows { state.tasks.put(row) }
  }

  /// Call this when the run of a whole job has started or ended.
  mutating func markInheritedRows(after job: Job) {
    guard !state.tasks.isEmpty else { return }
    let latestStart = latestWholeJob?.run?.since ?? 0
    for (place, var row) in state.tasks.rows.enumerated() where row.status == .done {
      // The rows that a guest has resumed were named by nobody.
      if row.owner == nil, !row.isInherited, guest?.job == job.id, let run = job.run {
        state.tasks.give(row: place, to: TaskRow.Owner(run: job.id, since: run.since))
        row = state.tasks.rows[place]
      }
      guard let earlier = endedOwner(ofRow: place) else { continue }
      row.attempt?.isInherited = earlier.since < latestStart
      state.tasks.put(row)
      unsaved = .all
    }
  }

  private func endedOwner(ofRow place: Int) -> TaskRow.Owner? {
    state.tasks.rows[place].owner.flatMap { jobs[$0.run]?.run == nil ? $0 : nil }
  }

  /// The innermost run under way that is neither a row nor a step. A line from the FIFO is taken to come
  /// from the latest one.
  private func wholeJob(around index: Int) -> Job? {
    guard jobs.keys[index] != .fifo else { return latestWholeJob }
    let runs = (jobs.values[index].identity.origin?.runs ?? []) + [jobs.keys[index]]
    return runs.compactMap { jobs[$0] }.last { $0.isWholeJobUnderWay }
  }

  private var latestWholeJob: Job? {
    jobs.values.filter { $0.isWholeJobUnderWay }.max { $0.run?.since ?? 0 < $1.run?.since ?? 0 }
  }

  // MARK: After a failure

  // Failed rows go only with the failure of a run that is known to have had all rows inside it.

  private mutating func noteRunOfRows(around index: Int) {
    let run = jobs.values[index].identity.origin?.runs.first ?? jobs.keys[index]
    if state.tasks.isEmpty {
      verdict.runOfRows = jobs[run]?.isWholeJobUnderWay == true ? run : nil
    } else if verdict.runOfRows != run {
      verdict.runOfRows = nil
    }
  }

  /// Whether the rows are those of a run that has failed, and so would fail the next job too. In a listener's
  /// own record, that job is another attempt at the same rows.
  var hasRowsOfFailedJob: Bool {
    guard let run = verdict.runOfRows, recordNotes == nil else { return false }
    return state.whole.status == .failed && jobs[run]?.run == nil
  }
}
