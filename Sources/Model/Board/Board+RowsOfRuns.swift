import System

// These rules keep one job's rows from counting for the next, as for two units on a station.
//
// A row belongs to the run inside which it was first named. Once that run has ended, its results stay on the
// screen, because the next run may be another part of the same work. But they are inherited for a later run,
// so that its script skips nothing. They go when that run plainly does the same job again: it plans one of them
// although nothing was left to do, or it works on one. While a record is kept, all rows are its job's, and stay.
extension Board {
  /// Call this before a producer's news of the row `id` is applied. It removes the results which that news
  /// outdates. Returns the row's owner from now on, or nil if that stays as it is.
  mutating func makeWay(
    for event: Event, ofRow id: String, from index: Int, at time: Seconds
  ) -> TaskRow.Owner? {
    defer { noteRunOfRows(around: index) }
    let place = state.tasks.index(of: id)
    let isFinished = place.map { state.tasks.marks[$0].status.isFinished } ?? false
    // Most news is a value for a row at work, which must stay cheap.
    if place != nil && event.isPassing && (!isFinished || event.change?.sort == .message) {
      return nil
    }
    guard let job = wholeJob(around: index), let run = job.run else { return nil }
    let owner = TaskRow.Owner(run: job.id, since: max(time, run.since))
    guard let place else { return owner }
    guard let earlier = endedOwner(of: state.tasks.rows[place]), earlier.since < run.since else {
      return nil
    }
    if case .plan = event {
      let hasWorkLeft = state.tasks.rows.contains { !$0.isFinished && endedOwner(of: $0) != nil }
      guard !hasWorkLeft && recordNotes == nil else { return nil }
      removeResults(of: earlier.run, repeating: id, in: job, sparing: nil)
    } else if isFinished && recordNotes == nil {
      // Without a new plan, the two runs may be parts of one job after all, whose verdict a skip decides.
      removeResults(of: earlier.run, repeating: id, in: job, sparing: .skipped)
    }
    return owner
  }

  /// A row that `job` has named again keeps its place, and waits.
  private mutating func removeResults(
    of earlier: JobID, repeating id: String, in job: Job, sparing spared: TaskRow.Status?
  ) {
    let kept = state.tasks.rows.compactMap { row -> TaskRow? in
      guard row.owner?.run == earlier && row.isFinished else { return row }
      guard row.id == id || row.heardAt >= job.run?.since ?? 0 else {
        return row.status == spared ? row : nil
      }
      var waiting = row
      waiting.waitAgain()
      return waiting
    }
    keepRows(kept.count == 1 ? [] : kept, around: job.identity)
  }

  /// A job with files of its own must not find the rows of runs that have ended. Inside other work, only a
  /// record needs that. A failed row goes only if it belongs to an earlier job with such files.
  package mutating func removeResultsOfEndedRuns(before job: Identity) {
    guard recordNotes == nil && (job.paths.record != nil || !hasRunUnderWay) else { return }
    let kept = state.tasks.rows.filter { row in
      let isLastGuests = row.heardAt <= endOfLastGuest ?? -1
      return endedOwner(of: row) == nil || row.isActive || (row.status == .failed && !isLastGuests)
    }
    let dropsFailedRow =
      kept.count { $0.status == .failed } < state.tasks.rows.count { $0.status == .failed }
    let dropsStatement = job.paths.record != nil && verdict.statements.contains { $0.isRecorded }
    // A script that has seen only successes could not stop at this failure, so its own run ends in it.
    if dropsStatement || (dropsFailedRow && state.whole.status != .failed) {
      var failure = reportedWork
      failure.status = .failed
      changeRuns(around: job) { $0.failureBeside = failure }
    }
    if dropsStatement { verdict.statements.removeAll { $0.isRecorded } }
    if kept.count < state.tasks.rows.count { keepRows(kept, around: job) }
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

  /// Call this when the run of a whole job has started or ended. A job that can be resumed is meant to skip
  /// what is done, whichever run inside it has done that.
  mutating func noteWhichRowsAreInherited() {
    guard !state.tasks.isEmpty && recordNotes?.resumes != true else { return }
    let latestStart = latestWholeJob?.run?.since ?? 0
    for var row in state.tasks.rows where row.status == .done {
      guard let earlier = endedOwner(of: row), row.isInherited != (earlier.since < latestStart)
      else { continue }
      row.attempt?.isInherited = earlier.since < latestStart
      state.tasks.put(row)
      unsaved = .all
    }
  }

  /// The rows that a guest has resumed were named by nobody, but its record has them.
  mutating func giveResumedRows(to job: Job) {
    guard guest?.job == job.id, let run = job.run else { return }
    for (place, row) in state.tasks.rows.enumerated()
    where row.owner == nil && recordNotes?.rows.contains(row.id) == true {
      state.tasks.give(row: place, to: TaskRow.Owner(run: job.id, since: run.since))
    }
  }

  /// Call this before the line is applied.
  package mutating func note(lineOfFIFO event: Event, readAt time: Seconds) {
    if state.tasks.isEmpty { rowsOfFIFO = SortedTable() }
    guard let id = event.rowID, state.tasks.index(of: id) == nil,
      rowsOfFIFO.keys.count < Limits.tasks
    else { return }
    rowsOfFIFO[id] = time
  }

  /// A listener that is slow cannot tell whether a line in the FIFO came before a run's start. The rows that
  /// may be that run's are taken to be, because a later one must rather do them again than skip them.
  mutating func giveRowsOfFIFO(to run: JobID, startedAt start: Seconds) {
    for (id, readAt) in zip(rowsOfFIFO.keys, rowsOfFIFO.values) where readAt > start {
      guard let place = state.tasks.index(of: id) else { continue }
      state.tasks.give(row: place, to: TaskRow.Owner(run: run, since: start))
      unsaved = .all
    }
  }

  private func endedOwner(of row: TaskRow) -> TaskRow.Owner? {
    row.owner.flatMap { jobs[$0.run]?.run == nil ? $0 : nil }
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
