import System

// These rules decide when a command's start clears a failure, and when its success means Done.
//
// For example, suppose that the runs A and B overlap, and that neither is inside the other:
//
//     time  event       the screen shows
//     1     A starts    busy
//     2     B starts    busy
//     3     B says 20%  20%
//     4     A says 70%  70%
//     5     A succeeds  20%, because B is still under way
//     6     B succeeds  Done, or a full bar until their script ends if a script has started them
//
// If A had failed at time 5, the screen would show Failed at 70%, even after B's success. A run
// that started at time 5.5 would leave that failure standing, because B is under way. A run that
// started at time 7 would be new work, and would clear the failure.
//
// If A had entered step 2 of 4 and B step 1 of 4, then B's success would not show Done. It would
// fill the further of the two steps, and leave the bar at 50%.
extension Board {
  /// The most scripts that are awaited, and the most statements that are kept. The oldest go first.
  package static let mostRemembered = 32

  package var hasRunUnderWay: Bool { jobs.values.contains { $0.run != nil } }

  /// Whether a successor must know what this board knows, because all is not over and fine.
  package var hasUnfinishedBusiness: Bool {
    hasRunUnderWay || [.failed, .notice].contains(state.whole.status)
      || state.tasks.hasUnfinishedRow || (recordNotes != nil && jobPhase == .started)
  }

  /// The other runs under way, apart from those that `job` is inside of. Those inside `job` count.
  func runs(beside job: Job) -> [Job] {
    jobs.values.filter { $0.run != nil && $0.id != job.id && !job.identity.isInside($0.id) }
  }

  private func runs(around job: Job) -> [Job] {
    jobs.values.filter { $0.run != nil && job.identity.isInside($0.id) }
  }

  // MARK: Starting

  /// Whether a command that `sender` starts at `time` begins new work, which clears the last outcome.
  package func beginsNewWork(_ sender: JobID, at time: Seconds) -> Bool {
    guard let job = jobs[sender], runs(beside: job).isEmpty else { return false }
    guard state.whole.status == .failed else { return time >= verdict.movedAt }
    return time >= verdict.failedAt && !(job.identity.role == .run && keepsStatement(against: job))
  }

  /// Whether the script that has started a producer has itself said the `@fail` that stands.
  package func keepsStatement(against job: Job) -> Bool {
    verdict.statements.contains { $0.binds(job, in: self) }
  }

  /// Notes that a job's command has started. Returns a refusal if there is no room for its row.
  mutating func start(_ index: Int, at time: Seconds) -> String? {
    let job = jobs.values[index]
    let isNewWork = beginsNewWork(job.id, at: time)
    jobs.values[index].value = nil
    jobs.values[index].heardAt = time
    verdict.waitingDone = nil
    if let fifo = jobs.index(of: .fifo) { jobs.values[fifo].hasReported = false }
    if job.identity.role == .run && job.run == nil {
      jobs.values[index].run = Job.Run(since: time)
      changeRuns(around: job.identity) { $0.innerRuns += 1 }
      if job.identity.isWholeJob {
        giveRowsOfFIFO(to: job.id, startedAt: time)
        noteWhichRowsAreInherited()
      }
    }
    if let row = job.identity.row {
      let isAfterReset = time >= verdict.resetAt
      return isAfterReset ? changeRow(row, .commandStarted, nil, from: index, at: time) : nil
    }
    if isNewWork {
      verdict.furthestSpan = nil
      verdict.awaitedScripts.removeAll { job.identity.origin?.script?.isPart(of: $0) != true }
      verdict.statements = []
      if state.whole.status == .done || hasRowsOfFailedJob { removeRows() }
    }
    // A script's status can be learnt only by watching it before it ends.
    if job.identity.role == .run, job.identity.span == nil, runs(around: job).isEmpty,
      let script = job.identity.origin?.script
    {
      awaitEnd(of: script)
    }
    let isOver = [.done, .notice].contains(state.whole.status) || verdict.pace == .stepComplete
    guard isNewWork || (isOver && state.whole.status != .failed) else { return nil }
    if isOver {
      // The steps of work that is over are not this command's, and nor is an earlier run's message.
      verdict.sharedSpan = nil
      state.whole.span = nil
      if verdict.messageHolder != nil { state.whole.message = "" }
    }
    state.apply(.commandStarted, at: time)
    _ = takeBar(for: index, at: max(time, verdict.movedAt))
    return nil
  }

  mutating func changeRuns(around job: Identity, _ change: (inout Job.Run) -> Void) {
    for id in job.origin?.runs ?? [] {
      guard let index = jobs.index(of: id), var run = jobs.values[index].run else { continue }
      change(&run)
      jobs.values[index].run = run
      noteChange(ofJob: id)
    }
  }

  // MARK: Ending

  /// Notes that a job's command has ended with `outcome`, which is a success or a failure.
  mutating func endRun(_ index: Int, with outcome: Change, _ text: String?, at time: Seconds) {
    let job = jobs.values[index]
    defer {
      jobs.values[index].run = nil
      if job.run != nil {
        changeRuns(around: job.identity) { outer in
          outer.innerRuns = max(0, outer.innerRuns - 1)
          if job.value != nil { outer.innerRunEndedAt = time }
        }
      }
      if job.isWholeJobUnderWay {
        giveResumedRows(to: job)
        noteWhichRowsAreInherited()
      }
      showWaitingDone(at: time)
    }
    if outcome.sort != .failure && verdict.runOfRows == job.id { verdict.runOfRows = nil }
    guard time >= verdict.resetAt else { return }
    if let failure = job.run?.failureBeside, state.whole.status != .failed {
      state.whole = failure
      noteFailure(at: time)
    }
    if job.identity.isWholeJob { settleStatements(inside: job, after: outcome) }
    if outcome.sort == .failure { failRowInHand(of: job, outcome, text, at: time) }
    if let row = job.identity.row {
      let hasTwin = runs(beside: job).contains { $0.identity.row == row }
      guard outcome.sort == .failure || !hasTwin else { return }
      _ = changeRow(row, outcome, text, from: index, at: time)
    } else if outcome.sort == .failure {
      failRun(job, outcome, text, at: time)
    } else if state.whole.status != .failed {
      if let text {
        state.apply(.message(text), at: time)
        verdict.messageHolder = job.id
      }
      succeed(job, at: time)
    }
  }

  /// A `@fail` from inside a run that has failed is cleared as that run's failure is.
  private mutating func settleStatements(inside job: Job, after outcome: Change) {
    let isRecorded = guest?.job == job.id && hasGuestWithRecord
    verdict.statements = verdict.statements.compactMap { statement in
      guard statement.origin?.runs.contains(job.id) == true else { return statement }
      var settled = statement
      if isRecorded { settled.isRecorded = true }
      return outcome.sort == .failure ? nil : settled
    }
  }

  private mutating func showWaitingDone(at time: Seconds) {
    guard let waiting = verdict.waitingDone, !hasRunUnderWay else { return }
    verdict.waitingDone = nil
    verdict.pace = .working
    verdict.awaitedScripts = []
    if waiting.message != nil { verdict.messageHolder = nil }
    state.apply(.done(waiting.message), at: time)
  }

  private mutating func failRowInHand(
    of job: Job, _ outcome: Change, _ text: String?, at time: Seconds
  ) {
    guard job.run != nil, let id = job.rowInHand, id != job.identity.row,
      let place = state.tasks.index(of: id), state.tasks.marks[place].status.isActive
    else { return }
    state.apply(.row(id: id, outcome, text), at: time)
    noteMilestone(ofRow: place)
  }

  /// The failure is shown with the value and the message of the run that failed.
  private mutating func failRun(_ job: Job, _ outcome: Change, _ text: String?, at time: Seconds) {
    if state.whole.status != .failed {
      // What a run inside this one has reported is this one's progress too.
      let holder = verdict.barHolder.flatMap { jobs[$0] }
      let showsAnotherJob = holder.map { $0.id != job.id && !$0.identity.isInside(job.id) } ?? false
      if showsAnotherJob && (job.value != nil || job.span != nil) { showValue(of: job, at: time) }
      if let message = job.message, showsAnotherJob, verdict.messageHolder != nil {
        state.whole.message = message
      }
    }
    fail(outcome, text, at: time)
    guard job.run != nil else { return }
    for other in runs(beside: job) {
      guard let index = jobs.index(of: other.id) else { continue }
      jobs.values[index].run?.failureBeside = state.whole
    }
  }

  mutating func fail(_ failure: Change, _ cause: String?, at time: Seconds) {
    state.apply(.work(failure, cause), at: time)
    verdict.furthestSpan = nil
    verdict.waitingDone = nil
    verdict.pace = .working
    noteFailure(at: time)
  }

  /// Notes who has said `@fail`, so that the same script's later runs do not clear it.
  mutating func noteStatement(by index: Int, at time: Seconds) {
    let origin = jobs.values[index].identity.origin
    let others = verdict.statements.filter { $0.origin != origin }
    verdict.statements =
      others.suffix(Board.mostRemembered - 1) + [Verdict.Statement(time: time, origin: origin)]
  }

  private mutating func succeed(_ job: Job, at time: Seconds) {
    let around = runs(around: job)
    let step = step(filledBy: job, isInner: !around.isEmpty)
    if step == nil && around.isEmpty, let script = job.identity.origin?.script {
      awaitEnd(of: script)
    }
    if let next = runs(beside: job).max(by: { $0.heardAt < $1.heardAt }) {
      verdict.furthestSpan = Span.further(verdict.furthestSpan, step)
      handOver(from: job, to: next, at: time)
      return
    }
    let filled = Span.further(step, verdict.furthestSpan)
    verdict.furthestSpan = nil
    // An inner run may fill a step of the outer run's script, but not the outer run's own step.
    if let outer = around.last(where: { $0.span != nil && (filled == nil || $0.span == filled) }) {
      handOver(from: job, to: outer, at: time)
    } else if state.whole.status != .done {
      conclude(job, filling: filled, isInner: !around.isEmpty, at: time)
    }
  }

  /// The step or span that a job's success fills, or nil if that success completes the whole.
  private func step(filledBy job: Job, isInner: Bool) -> Span? {
    if let named = job.identity.span { return job.span ?? named }
    // A script that has gone through steps of its own is over when it has succeeded.
    if job.id == host || job.run?.hasInnerSteps == true || !state.tasks.isEmpty { return nil }
    guard let own = job.span else { return verdict.sharedSpan }
    return own.end < 1 || isInner ? own : nil
  }

  private mutating func conclude(_ job: Job, filling step: Span?, isInner: Bool, at time: Seconds) {
    // One command's success is not that of a checklist that someone else has left work on.
    let since = job.run?.since ?? time
    guard !state.tasks.rows.contains(where: { !$0.isFinished && $0.heardAt < since }) else {
      return
    }
    // A value that came after this success has replaced it, and so has a run that started after it.
    guard time >= verdict.movedAt else { return }
    verdict.movedAt = time
    verdict.barHolder = job.id
    let isWhole = step == nil && !isInner && verdict.awaitedScripts.isEmpty
    verdict.pace = step == nil && !isWhole ? .stepComplete : .working
    state.whole.span = step
    state.apply(isWhole ? .done() : .progress(Position(1)), at: time)
  }

  /// Replaces whatever is shown of a job that has ended with the news of one that goes on.
  private mutating func handOver(from ended: Job, to next: Job, at time: Seconds) {
    if verdict.barHolder == ended.id { showValue(of: next, at: time) }
    if verdict.messageHolder == ended.id, let message = next.message {
      state.whole.message = message
      verdict.messageHolder = next.id
    }
  }

  /// Moves the bar to the job's own span and value.
  private mutating func showValue(of job: Job, at time: Seconds) {
    state.whole.span = job.span ?? verdict.sharedSpan
    if let span = state.whole.span {
      state.apply(.enter(span), at: time)
    } else if job.value == nil {
      state.apply(.commandStarted, at: time)
    }
    if let value = job.value { state.apply(.work(value, nil), at: time) }
    verdict.barHolder = job.id
  }

  // MARK: Scripts

  private mutating func awaitEnd(of script: Script) {
    let others = verdict.awaitedScripts.filter { $0.process != script.process }
    verdict.awaitedScripts = others.suffix(Board.mostRemembered - 1) + [script]
  }

  /// The runs that a script has left behind are no longer its steps.
  private mutating func releaseRuns(of process: Int32) {
    for index in jobs.values.indices
    where jobs.values[index].identity.origin?.script?.process == process {
      jobs.values[index].identity.origin?.script = nil
      noteChange(ofJob: jobs.keys[index])
    }
  }

  /// Whether a script's last run has succeeded, and only the script's end is missing for Done.
  package var awaitsEndOfScript: Bool {
    verdict.pace == .stepComplete && !verdict.awaitedScripts.isEmpty
  }

  /// Notes that one of `verdict.awaitedScripts` has ended.
  package mutating func endScript(_ process: Int32, _ end: Script.End, at time: Seconds) {
    guard let script = verdict.awaitedScripts.first(where: { $0.process == process }) else {
      return
    }
    noting(end == .succeeded ? .done() : .fail(), from: nil, at: time) { board in
      let wasAwaited = board.awaitsEndOfScript
      board.verdict.awaitedScripts.removeAll { $0.process == process }
      if end == .succeeded { board.releaseRuns(of: process) }
      // What a helper's status means is for its caller to say.
      let isHelper = board.verdict.awaitedScripts.contains(where: script.isPart(of:))
      guard !isHelper && !board.state.whole.status.isOutcome else { return }
      let isLast = wasAwaited && !board.awaitsEndOfScript && !board.hasRunUnderWay
      switch end {
      case .failed(let status):
        board.fail(.commandFailed(status: status, lastLines: []), nil, at: time)
      case .succeeded where isLast:
        board.verdict.pace = .working
        board.state.apply(.done(), at: time)
      case .succeeded, .withoutOutcome: break
      }
    }
  }
}

extension Verdict.Statement {
  /// Whether this statement came from the script that has started `job`.
  fileprivate func binds(_ job: Job, in board: Board) -> Bool {
    guard let own = job.identity.origin else { return false }
    guard let origin else {
      // It may have come from any script that was there at the time.
      let starts = own.runs.map { board.jobs[$0]?.run?.since } + [own.script?.startedAt]
      return starts.contains { $0 ?? .infinity <= time }
    }
    if let run = origin.runs.last, board.jobs[run]?.run != nil { return own.runs.contains(run) }
    guard let speaker = origin.script, let starter = own.script else { return false }
    return speaker.isPart(of: starter) || starter.isPart(of: speaker)
  }
}

extension Span {
  /// Returns the span that ends later, or nil if both are nil.
  fileprivate static func further(_ first: Span?, _ second: Span?) -> Span? {
    guard let first, let second else { return first ?? second }
    return second.end > first.end ? second : first
  }
}
