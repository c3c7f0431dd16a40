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
//     6     B succeeds  Done
//
// If A had failed at time 5, the screen would show Failed at 70%, even after B's success. A run
// that started at time 5.5 would leave that failure standing, because B is under way. A run that
// started at time 7 would be new work, and would clear the failure.
//
// If A had entered step 2 of 4 and B step 1 of 4, then B's success would not show Done. It would
// fill the further of the two steps, and leave the bar at 50%.
extension JobBoard {
  /// The time within which the runs that fed an earlier listener reconnect to a new one.
  package static let reconnectionTime: Seconds = 0.5

  package var hasRunUnderWay: Bool { jobs.contains { $0.isUnderWay } }

  /// The time at which `advance` next has something to do, or infinity.
  package var deadline: Seconds {
    postponedSuccess == nil ? .infinity : createdAt + JobBoard.reconnectionTime
  }

  /// Shows a postponed success if its time has come. Returns whether the state changed.
  package mutating func advance(to now: Seconds) -> Bool {
    guard now >= deadline, let job = postponedSuccess else { return false }
    postponedSuccess = nil
    guard !isOutdated(valueAt: job.heardAt) else { return false }
    conclude(job, at: job.heardAt)
    return true
  }

  /// Whether a command that `sender` starts at `time` begins new work, which clears the last
  /// outcome. A command is not new work while another run is under way, unless it is inside that
  /// run.
  package func beginsNewWork(_ sender: JobID?, at time: Seconds) -> Bool {
    let job = jobs.first { $0.id == sender }
    let hasRunBeside = jobs.contains { other in
      other.isUnderWay && other.id != sender && job?.isInside(other) != true
    }
    // A command that started before this listener did has had its effect on the earlier listener.
    let earliestStart = max(createdAt, facts.failure?.time ?? createdAt)
    return !hasRunBeside && time >= earliestStart
  }

  /// Notes that a command has started, and clears the last outcome if the command is new work.
  mutating func startCommand(of index: Int?, at time: Seconds) {
    let id = index.map { jobs[$0].id }
    let isNewWork = beginsNewWork(id, at: time)
    if let index {
      jobs[index].value = nil
      jobs[index].heardAt = time
      if jobs[index].identity.role == .run {
        jobs[index].underWaySince = time
        jobs[index].failureBeside = earlyFailure(beside: jobs[index], since: time)
        furthestSpan = Span.further(furthestSpan, postponedSuccess?.span)
        postponedSuccess = nil
      }
    }
    if isNewWork {
      facts.clearedAt = max(facts.clearedAt, time)
      furthestSpan = nil
      let isNewest = valueChange.claim(at: time, by: id)
      if isNewest {
        clearOutcome()
      } else if state.status.isOutcome {
        clearOutcome()
        showNewestValue()
      }
    } else if state.status == .done {
      state.apply(.commandStarted)
    }
  }

  /// Shows busy in place of Done or Failed.
  mutating func clearOutcome() {
    facts.failure = nil
    state.apply(.commandStarted)
  }

  /// Notes that a job's command is no longer under way. Returns the job as it was before that, or
  /// nil if the sender is not a job.
  mutating func endCommand(of index: Int?) -> Job? {
    guard let index else { return nil }
    let job = jobs[index]
    jobs[index].underWaySince = nil
    return job
  }

  /// Shows a failure, unless failures have been cleared since it happened. `job` is the job whose
  /// command failed, and is nil for a plain `@fail`.
  mutating func fail(_ failure: Event, of job: Job?, at time: Seconds) {
    guard time >= facts.clearedAt else { return }
    // The failure is shown with the value and the message of the job that failed.
    if let job {
      let showsAnotherJob = valueChange.author != nil && valueChange.author != job.id
      let hasOwnPosition = job.value != nil || job.span != nil
      if showsAnotherJob && hasOwnPosition { showValue(of: job) }
    }
    if let message = job?.message, messageChange.author != nil { state.message = message }
    state.apply(failure)
    facts.failure = ShownFailure(
      time: max(time, facts.failure?.time ?? time), overall: state.overall, message: state.message,
      exitStatus: state.exitStatus, lastLines: state.failureLines)
    facts.failure?.messageFollowsFailure = state.messageFollowsFailure
    facts.failure?.cause = state.cause
    forgetSuccesses()
    guard let job, job.isUnderWay else { return }
    for index in jobs.indices where jobs[index].isUnderWay && !job.isInside(jobs[index]) {
      jobs[index].failureBeside = facts.failure
    }
    if time < createdAt + JobBoard.reconnectionTime, let failure = facts.failure {
      earlyFailures.append((job, failure))
    }
  }

  /// Finds a failure that happened beside `job` before that job had reconnected.
  private func earlyFailure(beside job: Job, since start: Seconds) -> ShownFailure? {
    let earliest = max(start, facts.resetAt)
    return earlyFailures.last { $0.failure.time > earliest && !$0.run.isInside(job) }?.failure
  }

  /// Decides what a command's success shows. `ended` is the job as it was while under way, or nil
  /// if the sender is not a job.
  mutating func succeed(_ ended: Job?, at time: Seconds) {
    guard state.status != .failed else { return }
    if var failure = ended?.failureBeside, time >= facts.clearedAt {
      failure.time = time
      show(failure)
      return
    }
    let job = ended ?? Job(id: JobID(0), identity: Identity(role: .script))
    let otherRuns = jobs.filter { $0.isUnderWay }
    let runsBeside = otherRuns.filter { !job.isInside($0) }
    if let next = runsBeside.max(by: { $0.heardAt < $1.heardAt }) {
      furthestSpan = Span.further(furthestSpan, job.span)
      replaceNews(of: job, with: next)
    } else if let outer = otherRuns.max(by: { $0.heardAt < $1.heardAt }) {
      // An inner run may fill a step of the outer run's script, but not the outer run's own step.
      let span = job.span ?? facts.span
      if span != nil && !otherRuns.contains(where: { $0.span == span }) {
        conclude(job, at: time)
        noteStepFilled(by: job)
      } else {
        replaceNews(of: job, with: outer)
      }
    } else if mustAwaitReconnections(before: job, at: time) {
      postponedSuccess = job
      postponedSuccess?.heardAt = time
    } else {
      conclude(job, at: time)
    }
  }

  /// Whether the job began under an earlier listener, whose other runs may not have reconnected.
  private func mustAwaitReconnections(before job: Job, at time: Seconds) -> Bool {
    let startedAt = job.underWaySince ?? time
    return startedAt < createdAt && time < createdAt + JobBoard.reconnectionTime
  }

  /// Drops the successes that have not been shown yet.
  mutating func forgetSuccesses() {
    furthestSpan = nil
    postponedSuccess = nil
  }

  /// Tells the runs around `inner` whether it has filled the last step. If it has, their success
  /// completes the whole work, and is not one more step.
  private mutating func noteStepFilled(by inner: Job) {
    for index in jobs.indices where inner.isInside(jobs[index]) {
      jobs[index].hasFilledLastStep = inner.span != nil && state.span?.end == 1
    }
  }

  /// Shows a job's success by filling its span, or as Done if there is no span.
  private mutating func conclude(_ job: Job, at time: Seconds) {
    let isWholeWork = job.span == nil && job.hasFilledLastStep && facts.span?.end == 1
    state.span = Span.further(job.span ?? facts.span, furthestSpan)
    state.apply(isWholeWork ? .done() : .commandSucceeded)
    valueChange = Change(time: max(time, valueChange.time), author: job.id)
    furthestSpan = nil
  }

  /// Replaces whatever is shown of a job that has ended with the news of one that goes on.
  private mutating func replaceNews(of ended: Job, with next: Job) {
    if valueChange.author == ended.id { showValue(of: next) }
    if messageChange.author == ended.id, let message = next.message {
      state.message = message
      messageChange.author = next.id
    }
  }

  /// Shows the value that was reported last. This is needed when a failure has kept a value
  /// off the screen, and then turns out to have been cleared before that value came.
  mutating func showNewestValue() {
    if let job = jobs.first(where: { $0.id == valueChange.author }) {
      showValue(of: job)
    } else if let scriptValue, scriptValue.time == valueChange.time {
      state.span = facts.span
      state.apply(scriptValue.event)
    }
  }

  /// Moves the bar to the job's own span and value, unless a failure has frozen the bar.
  private mutating func showValue(of job: Job) {
    guard state.status != .failed else { return }
    state.span = job.span ?? facts.span
    if let span = state.span {
      state.apply(.enter(span))
    } else if job.value == nil {
      state.apply(.commandStarted)
    }
    if let value = job.value { state.apply(value) }
    valueChange.author = job.id
  }
}

extension Span {
  /// Returns the span that ends later, or nil if both are nil.
  fileprivate static func further(_ first: Span?, _ second: Span?) -> Span? {
    guard let first, let second else { return first ?? second }
    return second.end > first.end ? second : first
  }
}
