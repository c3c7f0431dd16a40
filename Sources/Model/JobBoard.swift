import System

/// All jobs, and the one state that they add up to. It has no clock: times are handed in.
///
/// Updates can arrive out of order, because a feeder tells a restarted listener its old news. So
/// each part of the state remembers when it last changed, and ignores anything older.
package struct JobBoard {
  /// When a part of the state last changed, and by whom.
  struct Change {
    var time: Seconds = 0
    var author: JobID?

    /// False, and unchanged, where it holds something newer.
    mutating func claim(at newTime: Seconds, by newAuthor: JobID?) -> Bool {
      guard newTime >= time else { return false }
      time = newTime
      author = newAuthor
      return true
    }
  }

  package internal(set) var state: ProgressState
  package private(set) var image: File?
  package internal(set) var facts = SharedFacts()

  var jobs: [Job] = []
  var valueChange = Change()
  var messageChange = Change()
  private var titleChange = Change()
  private var imageChange = Change()
  private var visibilityChange = Change()
  private var logChange = Change()

  /// The furthest span of the runs that succeeded while others were still under way.
  var furthestSpan: Span?
  /// A success that is not shown yet, because more runs may be about to reconnect.
  var postponedSuccess: Job?
  let createdAt: Seconds
  private let firstMessage: String
  private let firstSpan: Span?

  package init(_ initial: ProgressState, at now: Seconds) {
    state = initial
    facts.span = initial.span
    createdAt = now
    firstMessage = initial.message
    firstSpan = initial.span
  }

  package mutating func add(_ id: JobID, _ identity: Identity) {
    guard identity.role != .script, !jobs.contains(where: { $0.id == id }) else { return }
    jobs.append(Job(id: id, identity: identity))
  }

  /// Returns whether the state changed, which it does when a run vanishes with no outcome.
  package mutating func remove(_ id: JobID, at time: Seconds) -> Bool {
    guard let index = jobs.firstIndex(where: { $0.id == id }) else { return false }
    let job = jobs.remove(at: index)
    if job.isUnderWay { fail(.fail(), of: job, at: time) }
    return job.isUnderWay
  }

  /// Whether a newer value is shown already.
  package func isOutdated(valueAt time: Seconds) -> Bool { time < valueChange.time }

  /// Returns why the update was left out, where a user would want to be told. A sender that is no
  /// job acts on the shared state alone.
  package mutating func apply(_ update: Update, from sender: JobID?) -> String? {
    let index = jobs.firstIndex { $0.id == sender }
    let (bare, message) = update.event.parts
    let time = update.time
    switch bare {
    case .progress, .amount, .busy, .done: setValue(bare, from: index, at: time)
    case .enter(let span, _): enter(span, from: index, at: time)
    case .message, .caption: setMessage(bare, from: index, at: time)
    case .commandStarted: startCommand(of: index, at: time)
    case .commandSucceeded: succeed(endJob(at: index), at: time)
    case .commandFailed: fail(bare, of: endJob(at: index), at: time)
    case .fail: fail(update.event, of: nil, at: time)
    case .reset: reset(at: time)
    case .info: return state.apply(bare)
    case .title: if titleChange.claim(at: time, by: sender) { state.apply(bare) }
    case .hide, .show: if visibilityChange.claim(at: time, by: sender) { state.apply(bare) }
    case .log: if logChange.claim(at: time, by: sender) { state.apply(bare) }
    case .image:
      guard imageChange.claim(at: time, by: sender) else { break }
      state.apply(bare)
      image = update.image
    case .quit, .release: break
    }
    if let message { setMessage(message, from: index, at: time) }
    return nil
  }

  /// Goes back to the state before any input, but keeps the title and the `@info` rows.
  package mutating func startAfresh() {
    state.apply(.reset)
    state.message = firstMessage
    if let firstSpan { state.apply(.enter(firstSpan)) }
    image = nil
    facts.span = firstSpan
    facts.clearedAt = facts.failure?.time.nextUp ?? facts.clearedAt
    facts.failure = nil
    forgetSuccesses()
  }

  package mutating func setHidden(_ isHidden: Bool) { state.isHidden = isHidden }

  /// Takes over what an earlier listener knew.
  package mutating func adopt(_ earlier: SharedFacts) {
    if earlier.resetAt > facts.resetAt { reset(at: earlier.resetAt) }
    if earlier.clearedAt > facts.clearedAt {
      facts.clearedAt = earlier.clearedAt
      if let failure = facts.failure, failure.time < earlier.clearedAt {
        leaveOutcome()
        showNewestValue()
      }
      // The run that began then replaced all older values.
      if valueChange.claim(at: earlier.clearedAt, by: nil) && facts.failure == nil {
        leaveOutcome()
      }
    }
    if earlier.spanChangedAt > facts.spanChangedAt {
      facts.span = nil
      facts.spanChangedAt = earlier.spanChangedAt
      if let span = earlier.span { enter(span, from: nil, at: earlier.spanChangedAt) }
    }
    guard let failure = earlier.failure, failure.time >= facts.clearedAt,
      failure.time > facts.failure?.time ?? -.infinity
    else { return }
    show(failure)
  }

  mutating func show(_ failure: ShownFailure) {
    facts.failure = failure
    state.status = .failed
    state.overall = failure.overall
    state.message = failure.message
    state.exitStatus = failure.exitStatus
    state.failureLines = failure.lastLines
    messageChange.time = max(messageChange.time, failure.time)
    forgetSuccesses()
  }

  private mutating func setValue(_ value: Event, from index: Int?, at time: Seconds) {
    // A run that started later has replaced this Done.
    if value == .done() && jobs.contains(where: { $0.underWaySince ?? time > time }) { return }
    guard time >= facts.resetAt else { return }
    var author: JobID?
    var span = facts.span
    if let index {
      jobs[index].value = value
      jobs[index].heardAt = time
      author = jobs[index].id
      span = jobs[index].span ?? span
    }
    guard valueChange.claim(at: time, by: author), state.status != .failed else { return }
    state.span = span
    state.apply(value)
  }

  private mutating func enter(_ span: Span, from index: Int?, at time: Seconds) {
    guard time >= facts.resetAt else { return }
    if let index {
      jobs[index].span = span
      jobs[index].enteredAt = time
      jobs[index].value = nil
      jobs[index].heardAt = time
    }
    guard state.status != .failed else { return }
    if time >= facts.spanChangedAt {
      facts.span = span
      facts.spanChangedAt = time
    }
    if valueChange.claim(at: time, by: index.map { jobs[$0].id }) { state.apply(.enter(span)) }
  }

  private mutating func setMessage(_ message: Event, from index: Int?, at time: Seconds) {
    if let index { jobs[index].message = message.text }
    if state.status == .failed {
      // What a run is doing must not replace the cause of another's failure.
      guard case .message = message, index.map({ jobs[$0].identity.role }) != .run else { return }
    }
    guard messageChange.claim(at: time, by: index.map { jobs[$0].id }) else { return }
    state.apply(message)
    facts.failure?.message = state.message
  }

  private mutating func reset(at time: Seconds) {
    facts.resetAt = max(facts.resetAt, time)
    for index in jobs.indices { jobs[index].forget(upTo: time) }
    guard time >= facts.failure?.time ?? -.infinity else { return }
    let before = state
    state.apply(.reset)
    facts.failure = nil
    facts.clearedAt = max(facts.clearedAt, time)
    forgetSuccesses()

    // What happened after the reset stays, even if it was read first.
    if time >= facts.spanChangedAt {
      facts.span = nil
      facts.spanChangedAt = time
    }
    if !valueChange.claim(at: time, by: nil) {
      if before.status == .failed { showNewestValue() } else { state.takeValue(from: before) }
    }
    if !messageChange.claim(at: time, by: nil) { state.message = before.message }
    if !logChange.claim(at: time, by: nil) { state.log = before.log }
    if imageChange.claim(at: time, by: nil) {
      image = nil
    } else {
      state.imagePath = before.imagePath
    }
  }
}

extension ProgressState {
  fileprivate mutating func takeValue(from other: ProgressState) {
    status = other.status
    value = other.value
    overall = other.overall
    bytes = other.bytes
    span = other.span
  }
}
