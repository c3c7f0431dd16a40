import System

/// All jobs, and the one state that they add up to. It has no clock: times are handed in.
///
/// Updates can arrive out of order, because a feeder tells a restarted listener its old news. So
/// each part of the state remembers when it last changed, and ignores anything older. For example,
/// a listener that starts at time 10 may read these updates from the runs A and B:
///
///     update              happened at  effect
///     A says 60%          9.5          The bar shows 60%.
///     B says @title Copy  3.0          The title changes, because no title is newer.
///     B says 20%          9.0          The bar stays at 60%, because that value is newer.
///
/// The board still remembers B's 20%, and shows it if A succeeds while B is under way. The rules
/// for outcomes are in JobBoard+Outcomes.swift.
///
/// Several methods take the sender as an `index` into `jobs`, which is nil for a script or the
/// FIFO.
package struct JobBoard {
  /// When a part of the state last changed, and which job changed it.
  struct Change {
    var time: Seconds = 0
    /// The job that made the change, or nil if no job did.
    var author: JobID?

    /// Records a change and returns true, unless a newer change has been recorded already.
    mutating func claim(at newTime: Seconds, by newAuthor: JobID?) -> Bool {
      guard newTime >= time else { return false }
      time = newTime
      author = newAuthor
      return true
    }
  }

  package internal(set) var state: ProgressState
  /// The picture that `state.imagePath` names.
  package private(set) var image: File?
  package internal(set) var facts = SharedFacts()

  var jobs: [Job] = []
  var valueChange = Change()
  /// The last value from `send` or the FIFO, which no job remembers.
  var scriptValue: Update?
  var messageChange = Change()
  private var titleChange = Change()
  private var imageChange = Change()
  private var qrCodeChange = Change()
  private var visibilityChange = Change()
  private var logChange = Change()
  var rowHistories: [RowHistory] = []

  /// The furthest span of the runs that succeeded while others were still under way.
  var furthestSpan: Span?
  /// A success that is not shown yet, because more runs may be about to reconnect. The job's
  /// `heardAt` is the time of the success.
  var postponedSuccess: Job?
  /// The runs that failed while others may not have reconnected yet.
  var earlyFailures: [(run: Job, failure: ShownFailure)] = []
  let createdAt: Seconds
  private let initialMessage: String
  private let initialSpan: Span?

  package init(_ initial: ProgressState, at now: Seconds) {
    state = initial
    facts.span = initial.span
    createdAt = now
    initialMessage = initial.message
    initialSpan = initial.span
  }

  /// Adds a producer as a job, unless it is a script or is known already.
  package mutating func add(_ id: JobID, _ identity: Identity) {
    guard identity.role != .script, !jobs.contains(where: { $0.id == id }) else { return }
    jobs.append(Job(id: id, identity: identity))
  }

  /// Removes a job whose producer has gone. Returns whether the state changed, which it does when a
  /// run vanishes with no outcome.
  package mutating func remove(_ id: JobID, at time: Seconds) -> Bool {
    guard let index = jobs.firstIndex(where: { $0.id == id }) else { return false }
    if let task = jobs[index].task {
      _ = apply(.fail(), toTask: task.id, from: index, at: time)
    }
    let job = jobs.remove(at: index)
    if job.isUnderWay { fail(.fail(), of: job, at: time) }
    return job.isUnderWay || job.task != nil
  }

  /// Whether the bar already shows a value that is newer than `time`.
  package func isOutdated(valueAt time: Seconds) -> Bool { time < valueChange.time }

  /// Applies one update. A sender that is not a job acts on the shared state alone.
  ///
  /// Returns a warning for the user if a limit kept the update out, and otherwise nil.
  package mutating func apply(_ update: Update, from sender: JobID?) -> String? {
    let index = jobs.firstIndex { $0.id == sender }
    if case .inTask(let id, let event) = update.event {
      return apply(event, toTask: id, from: index, at: update.time)
    }
    let (bare, message) = update.event.parts
    let time = update.time
    switch bare {
    case .progress, .amount, .busy, .done: setValue(bare, from: index, at: time)
    case .enter(let span, _): enter(span, from: index, at: time)
    case .message, .caption: setMessage(bare, from: index, at: time)
    case .commandStarted: startCommand(of: index, at: time)
    case .commandSucceeded: succeed(endCommand(of: index), at: time)
    case .commandFailed: fail(bare, of: endCommand(of: index), at: time)
    case .fail: fail(update.event, of: nil, at: time)
    case .reset: reset(at: time)
    case .info, .skip: return state.apply(bare)
    case .title: if titleChange.claim(at: time, by: sender) { state.apply(bare) }
    case .qrCode: if qrCodeChange.claim(at: time, by: sender) { state.apply(bare) }
    case .hide, .show: if visibilityChange.claim(at: time, by: sender) { state.apply(bare) }
    case .log: if logChange.claim(at: time, by: sender) { state.apply(bare) }
    case .image:
      guard imageChange.claim(at: time, by: sender) else { break }
      state.apply(bare)
      image = update.image
    case .quit, .release, .selectTask, .inTask, .plan, .begin: break
    }
    if let message { setMessage(message, from: index, at: time) }
    return nil
  }

  /// Goes back to the state before any input, but keeps the title and the `@info` rows.
  package mutating func startAfresh() {
    state.apply(.reset)
    state.message = initialMessage
    if let initialSpan { state.apply(.enter(initialSpan)) }
    rowHistories = []
    image = nil
    facts.span = initialSpan
    // The standing failure counts as cleared from the first instant after it happened.
    facts.clearedAt = facts.failure?.time.nextUp ?? facts.clearedAt
    facts.failure = nil
    forgetSuccesses()
  }

  package mutating func setHidden(_ isHidden: Bool) { state.isHidden = isHidden }

  /// Takes over what an earlier listener knew, as far as that is newer than this board's own facts.
  package mutating func adopt(_ earlier: SharedFacts) {
    if earlier.resetAt > facts.resetAt { reset(at: earlier.resetAt) }
    if earlier.clearedAt > facts.clearedAt { adoptClearing(at: earlier.clearedAt) }
    if earlier.spanChangedAt > facts.spanChangedAt {
      facts.span = nil
      facts.spanChangedAt = earlier.spanChangedAt
      if let span = earlier.span { enter(span, from: nil, at: earlier.spanChangedAt) }
    }
    if let failure = earlier.failure, failure.time >= facts.clearedAt, failure.time > failedAt {
      show(failure)
    }
  }

  /// Takes over the fact that an earlier listener cleared its failures at `time`.
  private mutating func adoptClearing(at time: Seconds) {
    facts.clearedAt = time
    if let failure = facts.failure, failure.time < time {
      clearOutcome()
      showNewestValue()
    }
    // The run that began at that time replaced all older values.
    let isNewest = valueChange.claim(at: time, by: nil)
    if isNewest && facts.failure == nil { clearOutcome() }
  }

  /// The time of the standing failure, or minus infinity if there is none.
  private var failedAt: Seconds { facts.failure?.time ?? -.infinity }

  /// Shows a failure again as it was shown before.
  mutating func show(_ failure: ShownFailure) {
    facts.failure = failure
    state.status = .failed
    state.overall = failure.overall
    state.message = failure.message
    state.messageFollowsFailure = failure.messageFollowsFailure
    state.cause = failure.cause
    state.exitStatus = failure.exitStatus
    state.failureLines = failure.lastLines
    messageChange.time = max(messageChange.time, failure.time)
    forgetSuccesses()
  }

  /// Applies a progress, amount, busy or done event.
  private mutating func setValue(_ value: Event, from index: Int?, at time: Seconds) {
    // A run that started after this Done has replaced it.
    if case .done = value, jobs.contains(where: { ($0.underWaySince ?? time) > time }) { return }
    guard time >= facts.resetAt else { return }
    var author: JobID?
    var span = facts.span
    if let index {
      jobs[index].value = value
      jobs[index].heardAt = time
      author = jobs[index].id
      span = jobs[index].span ?? span
    }
    let isNewest = valueChange.claim(at: time, by: author)
    if isNewest && author == nil { scriptValue = Update(value, at: time) }
    guard isNewest && state.status != .failed else { return }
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
    let author = index.map { jobs[$0].id }
    if valueChange.claim(at: time, by: author) { state.apply(.enter(span)) }
  }

  /// Applies a message or caption event.
  private mutating func setMessage(_ message: Event, from index: Int?, at time: Seconds) {
    if let index { jobs[index].message = message.text }
    if state.status == .failed {
      // What a run is doing must not replace the cause of another job's failure.
      let role = index.map { jobs[$0].identity.role }
      guard case .message = message, role != .run else { return }
    }
    let author = index.map { jobs[$0].id }
    guard messageChange.claim(at: time, by: author) else { return }
    state.apply(message)
    facts.failure?.message = state.message
    facts.failure?.messageFollowsFailure = state.messageFollowsFailure
  }

  /// Applies a `@reset`. A failure that happened after the reset keeps the screen as it is.
  private mutating func reset(at time: Seconds) {
    facts.resetAt = max(facts.resetAt, time)
    for index in jobs.indices { jobs[index].forget(upTo: time) }
    state.tasks = forgetRows(upTo: time)
    guard time >= failedAt else { return }
    let before = state
    state.apply(.reset)
    state.tasks = before.tasks
    facts.failure = nil
    facts.clearedAt = max(facts.clearedAt, time)

    // What happened after the reset stays, even if it was read first.
    if time >= postponedSuccess?.heardAt ?? time { forgetSuccesses() }
    if time >= facts.spanChangedAt {
      facts.span = nil
      facts.spanChangedAt = time
    }
    if !valueChange.claim(at: time, by: nil) {
      if before.status == .failed {
        showNewestValue()
      } else {
        state.copyValue(from: before)
      }
    }
    if !messageChange.claim(at: time, by: nil) { state.message = before.message }
    if !qrCodeChange.claim(at: time, by: nil) { state.qrCode = before.qrCode }
    if !logChange.claim(at: time, by: nil) { state.log = before.log }
    if imageChange.claim(at: time, by: nil) {
      image = nil
    } else {
      state.imagePath = before.imagePath
    }
  }
}

extension ProgressState {
  /// Copies the fields that describe the bar.
  fileprivate mutating func copyValue(from other: ProgressState) {
    status = other.status
    value = other.value
    overall = other.overall
    bytes = other.bytes
    totalBytes = other.totalBytes
    span = other.span
  }
}
