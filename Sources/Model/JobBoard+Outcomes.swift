import System

// When a command's start clears a failure, and when its success means Done.
extension JobBoard {
  /// Runs that fed an earlier listener reconnect within this time.
  package static let reconnectionTime: Seconds = 0.5

  package var hasRunUnderWay: Bool { jobs.contains { $0.isUnderWay } }

  /// When `advance` has something to do.
  package var deadline: Seconds {
    postponedSuccess == nil ? .infinity : createdAt + JobBoard.reconnectionTime
  }

  /// Returns whether the state changed.
  package mutating func advance(to now: Seconds) -> Bool {
    guard now >= deadline, let job = postponedSuccess else { return false }
    postponedSuccess = nil
    guard !isOutdated(valueAt: job.heardAt) else { return false }
    conclude(job, at: job.heardAt)
    return true
  }

  /// Whether a command that `sender` starts at `time` begins new work, and so leaves the last
  /// outcome behind. It does not while any run is under way but those that it is inside of.
  package func beginsNewWork(_ sender: JobID?, at time: Seconds) -> Bool {
    let job = jobs.first { $0.id == sender }
    let isAlone = !jobs.contains { $0.isUnderWay && $0.id != sender && job?.isInside($0) != true }
    // A command from before this listener had its effect on the earlier one.
    return isAlone && time >= max(createdAt, facts.failure?.time ?? createdAt)
  }

  mutating func startCommand(of index: Int?, at time: Seconds) {
    let id = index.map { jobs[$0].id }
    let isNewWork = beginsNewWork(id, at: time)
    if let index {
      jobs[index].value = nil
      jobs[index].heardAt = time
      if jobs[index].identity.role == .run {
        jobs[index].underWaySince = time
        furthestSpan = Span.further(furthestSpan, postponedSuccess?.span)
        postponedSuccess = nil
      }
    }
    if isNewWork {
      facts.clearedAt = max(facts.clearedAt, time)
      furthestSpan = nil
      if valueChange.claim(at: time, by: id) {
        leaveOutcome()
      } else if state.status.isOutcome {
        leaveOutcome()
        showNewestValue()
      }
    } else if state.status == .done {
      state.apply(.commandStarted)
    }
  }

  /// Shows busy in place of Done or Failed.
  mutating func leaveOutcome() {
    facts.failure = nil
    state.apply(.commandStarted)
  }

  /// Returns the job as it was while under way.
  mutating func endJob(at index: Int?) -> Job? {
    guard let index else { return nil }
    defer { jobs[index].underWaySince = nil }
    return jobs[index]
  }

  mutating func fail(_ failure: Event, of job: Job?, at time: Seconds) {
    guard time >= facts.clearedAt else { return }
    // The failure is shown with the value and the message of the job that failed.
    if let job, valueChange.author != job.id, valueChange.author != nil,
      job.value != nil || job.span != nil
    {
      showValue(of: job)
    }
    if let message = job?.message, messageChange.author != nil { state.message = message }
    state.apply(failure)
    facts.failure = ShownFailure(
      time: max(time, facts.failure?.time ?? time), overall: state.overall, message: state.message,
      exitStatus: state.exitStatus, lastLines: state.failureLines)
    forgetSuccesses()
    guard let job, job.isUnderWay else { return }
    for index in jobs.indices where jobs[index].isUnderWay && !job.isInside(jobs[index]) {
      jobs[index].failureBeside = facts.failure
    }
  }

  mutating func succeed(_ ended: Job?, at time: Seconds) {
    guard state.status != .failed else { return }
    if var failure = ended?.failureBeside {
      failure.time = time
      if time >= facts.clearedAt { return show(failure) }
    }
    let job = ended ?? Job(id: JobID(0), identity: Identity(role: .script))
    let others = jobs.filter { $0.isUnderWay }
    let besideIt = others.filter { !job.isInside($0) }
    if let next = besideIt.max(by: { $0.heardAt < $1.heardAt }) {
      furthestSpan = Span.further(furthestSpan, job.span)
      handOver(from: job, to: next)
    } else if let outer = others.max(by: { $0.heardAt < $1.heardAt }) {
      // It may fill a step of the outer run's script, but not the outer run's own step.
      let span = job.span ?? facts.span
      if span != nil && !others.contains(where: { $0.span == span }) {
        conclude(job, at: time)
        noteStep(of: job)
      } else {
        handOver(from: job, to: outer)
      }
    } else if job.underWaySince ?? time < createdAt && time < createdAt + JobBoard.reconnectionTime
    {
      postponedSuccess = job
      postponedSuccess?.heardAt = time
    } else {
      conclude(job, at: time)
    }
  }

  mutating func forgetSuccesses() {
    furthestSpan = nil
    postponedSuccess = nil
  }

  /// A run whose inner runs have filled the last step is the whole work, and not one more step.
  private mutating func noteStep(of inner: Job) {
    for index in jobs.indices where inner.isInside(jobs[index]) {
      jobs[index].hasFilledLastStep = inner.span != nil && state.span?.end == 1
    }
  }

  /// Fills the job's span, or shows Done where there is none.
  private mutating func conclude(_ job: Job, at time: Seconds) {
    let isWholeWork = job.span == nil && job.hasFilledLastStep && facts.span?.end == 1
    state.span = Span.further(job.span ?? facts.span, furthestSpan)
    state.apply(isWholeWork ? .done() : .commandSucceeded)
    valueChange = Change(time: max(time, valueChange.time), author: job.id)
    furthestSpan = nil
  }

  /// Replaces whatever is shown of a job that has ended with the news of one that goes on.
  private mutating func handOver(from ended: Job, to next: Job) {
    if valueChange.author == ended.id { showValue(of: next) }
    if messageChange.author == ended.id, let message = next.message {
      state.message = message
      messageChange.author = next.id
    }
  }

  /// For a failure that turns out to have been cleared before the value that it shut out.
  mutating func showNewestValue() {
    if let job = jobs.first(where: { $0.id == valueChange.author }) { showValue(of: job) }
  }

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
  /// The one that ends later.
  fileprivate static func further(_ first: Span?, _ second: Span?) -> Span? {
    guard let first, let second else { return first ?? second }
    return second.end > first.end ? second : first
  }
}
