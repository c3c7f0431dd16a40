import System

/// All producers, and the one state that their events add up to. It has no clock: times are handed
/// in.
///
/// `parse`, a feeder and a listener all use a board, so they agree on what input means. With one
/// producer, the board only hands events to `ProgressState.apply`. With several, it decides whose
/// value shows, and Board+Runs.swift decides when there is an outcome.
///
/// Methods take the sender as an `index` into `jobs.values`.
package struct Board {
  /// Something that has happened for good, which a log must tell even if the next event undoes it.
  package enum Milestone {
    /// A job has begun, or has begun again after its end.
    case start
    /// `isLate` means that only the next job, or the listener's end, has shown it to be over.
    case end(Screen, isLate: Bool)
    case row(TaskRow)
    case info(InfoRow)
    case title(String)
    case outcome(Screen)
    /// A `@done` has come that must wait for a run.
    case waitingDone
    case reset
  }

  /// What has changed since the board was last saved.
  package enum Changes: Equatable {
    /// At most these rows and jobs have, and all that is neither a row nor a job.
    case some(rows: [Int], jobs: [JobID])
    case all
  }

  /// With more changed rows or jobs than this, it is simpler to save all.
  private static let mostListedChanges = 16
  /// How long after an inner run has ended its last output may still pass through the outer run.
  private static let echoTime: Seconds = 0.1

  package var state: ProgressState
  package var jobs = SortedTable<JobID, Job>()
  package var verdict = Verdict()
  /// The picture that the label `image` names.
  package var image: File?
  /// The run that is the listener itself, if there is one.
  package var host: JobID?
  /// Whether the session keeps the picture off the screen, whatever producers have asked for.
  package var isVeiled = false
  /// A number that grows with each change of the state.
  package private(set) var revision: Int64 = 0
  /// A number that grows with each failure of the whole or of a row.
  package private(set) var failureCount: Int64 = 0
  /// This is nil if nothing has changed. Whoever saves the board sets it back.
  package var unsaved: Changes? = .all
  /// This is nil until someone wants milestones.
  private var milestones: [Milestone]?
  /// This is kept up only for a job that is timed, or while milestones are wanted.
  package var jobPhase = JobPhase.none
  /// The run whose end is the end of the job, if there is one.
  package var owner: JobID?
  /// The feeder whose files the listener keeps in the place of its own, if there is one.
  package var guest: (job: JobID, paths: JobPaths)? { didSet { unsaved = .all } }
  /// Whether the listener has been told to go, so that this board is kept only for its guest's record.
  package var isAbandoned = false { didSet { unsaved = .all } }
  /// This is nil unless a record is kept.
  package var recordNotes: RecordNotes?
  package var overdueLines: [OverdueLines] = []
  /// When the rows that the last guest has left were last heard of.
  package var endOfLastGuest: Seconds? { didSet { unsaved = .all } }
  /// When the line was read by which the FIFO first named each of its rows.
  var rowsOfFIFO = SortedTable<String, Seconds>()
  package var resumption = Resumption.settled
  /// The `@info` rows that have been set since the last command or job.
  package var recentFacts: [InfoRow] = []
  private(set) var estimator = Estimator()
  /// This is nil unless the job is timed.
  package var timekeeper: Timekeeper?
  private let initial: Work

  package init(_ initial: ProgressState) {
    state = initial
    self.initial = initial.whole
    verdict.sharedSpan = initial.whole.span
  }

  // MARK: Producers

  /// Adds a producer. Of one that is known already, only the way to follow its script is new.
  package mutating func add(_ id: JobID, _ identity: Identity) {
    if let index = jobs.index(of: id) {
      if let trace = identity.origin?.script?.trace, trace != .none {
        jobs.values[index].identity.origin?.script?.trace = trace
      }
      return
    }
    jobs[id] = Job(id, identity)
    if id.isOfFeeder { noteChange(ofJob: id) }
  }

  /// Removes a producer that has gone. A run that has no outcome yet has failed.
  package mutating func remove(_ id: JobID, at time: Seconds) {
    guard let index = jobs.index(of: id) else { return }
    let job = jobs.values[index]
    if job.run != nil {
      let event: Event = job.identity.row.map { .row(id: $0, .fail, nil) } ?? .fail()
      noting(event, from: index, at: time) { $0.endRun(index, with: .fail, nil, at: time) }
    }
    if verdict.barHolder == id && verdict.pace == .working && runs(beside: job).isEmpty {
      verdict.pace = .abandoned
      revision += 1
      noteChange(ofJob: id)
    }
    jobs[id] = nil
    if id.isOfFeeder { noteChange(ofJob: id) }
  }

  /// Addresses an event to the row that its sender has selected. Returns nil if nothing is left to
  /// apply. A sender that has not been added counts as a stream of which nothing is known.
  @_optimize(speed)
  package mutating func route(_ event: Event, from sender: JobID) -> Event? {
    let index = findOrAdd(sender)
    if case .selectTask = event { noteChange(ofJob: sender) }
    return jobs.values[index].router.route(event)
  }

  package var hasGuestWithRecord: Bool { guest?.paths.record != nil }

  /// Whether the guest has greeted, and has said nothing since.
  package var awaitsGuest: Bool { guest.flatMap { jobs[$0.job] }?.lastSerial == 0 }

  /// Whether a feeder has told this update before, as it does after each reconnection.
  @_optimize(speed)
  package func hasRead(_ update: Update, from sender: JobID) -> Bool {
    guard let serial = update.serial, let index = jobs.index(of: sender) else { return false }
    return serial <= jobs.values[index].lastSerial
  }

  @_optimize(speed)
  private mutating func findOrAdd(_ id: JobID) -> Int {
    if let index = jobs.index(of: id) { return index }
    add(id, Identity(id == .fifo ? .script : .stream))
    return jobs.index(of: id) ?? 0
  }

  // MARK: Events

  /// Applies an update that has been routed. Returns why it was refused, or nil if it was not.
  @discardableResult
  @_optimize(speed)
  package mutating func apply(_ update: Update, from sender: JobID) -> String? {
    let index = findOrAdd(sender)
    if let serial = update.serial { jobs.values[index].lastSerial = serial }
    guard !isEcho(update, from: index) else { return nil }
    if case .stored = update.event.change {
      guard jobs.values[index].run?.hasInnerReports != true else { return nil }
    } else if update.event.reportsWork {
      noteReport(by: index)
    }
    if verdict.lastDone != nil && update.event.takesDoneBack(by: jobs.values[index]) {
      verdict.lastDone = nil
    }
    var refusal: String?
    noting(update.event, from: index, at: update.time) {
      refusal = $0.dispatch(update, from: index)
    }
    return refusal
  }

  /// Tells the runs around a producer that it reports their progress. A line of unknown origin may come
  /// from inside any run.
  @_optimize(speed)
  private mutating func noteReport(by index: Int) {
    guard !jobs.values[index].hasReported else { return }
    let sender = jobs.values[index].identity
    jobs.values[index].hasReported = true
    for other in jobs.values.indices where jobs.values[other].run?.hasInnerReports == false {
      guard other != index, sender.origin == nil || sender.isInside(jobs.keys[other]) else {
        continue
      }
      jobs.values[other].run?.hasInnerReports = true
      noteChange(ofJob: jobs.keys[other])
    }
  }

  /// Whether the update is a run's second-hand copy of what a run inside it has reported.
  @_optimize(speed)
  private func isEcho(_ update: Update, from index: Int) -> Bool {
    guard jobs.values[index].identity.overhears, update.event.isPassing else { return false }
    // The inner run does not report to this one's row.
    guard update.event.rowID == nil, update.event.change != .waiting else { return false }
    guard let run = jobs.values[index].run else { return false }
    return run.innerRuns > 0 || update.time < run.innerRunEndedAt + Board.echoTime
  }

  private mutating func dispatch(_ update: Update, from index: Int) -> String? {
    let time = update.time
    switch update.event {
    case .work(let change, let text): return apply(change, text, toRow: nil, from: index, at: time)
    case .row(let id, let change, let text):
      return apply(change, text, toRow: id, from: index, at: time)
    case .plan, .begin, .selectTask:
      guard time >= verdict.resetAt else { return nil }
      if case .begin(let id, _) = update.event { takeUp(row: id, by: index) }
      if case .plan(let id, _, _) = update.event { notePlan(of: id) }
      // A row that is planned after a script's last run is work that is left.
      if verdict.pace == .stepComplete { verdict.pace = .abandoned }
      if jobs.values[index].run == nil { verdict.waitingDone = nil }
      return state.apply(update.event, at: time)
    case .label, .info, .log, .mark, .visibility:
      guard time >= verdict.resetAt || update.event.survivesReset else { return nil }
      if case .label(.image, _) = update.event { image = update.image }
      if case .label(.title, let title) = update.event { noteTitle(title, at: time) }
      return state.apply(update.event, at: time)
    case .notice:
      guard time >= max(verdict.resetAt, verdict.movedAt) else { return nil }
      let wasDone = state.whole.status == .done
      if let refusal = state.apply(update.event, at: time) { return refusal }
      // The rows of work that is over must not come back with the next value.
      // A recorded job is not over before its outcome, and may only be asking its operator for something.
      let isMidJob = recordNotes != nil && jobPhase == .started
      if wasDone || !(state.tasks.hasUnfinishedRow || isMidJob) { removeRows() }
      // The notice is the last word of whatever came before it, and outlasts its sender.
      verdict = Verdict(after: verdict, at: time)
      return nil
    case .reset:
      guard time >= verdict.failedAt else { return nil }
      endPassedJob(for: index)
      reset(at: time)
      return nil
    }
  }

  @_optimize(speed)
  private mutating func apply(
    _ change: Change, _ text: String?, toRow row: String?, from index: Int, at time: Seconds
  ) -> String? {
    let isOwnWork = row == jobs.values[index].identity.row
    switch change {
    case .commandStarted where isOwnWork: return start(index, at: time)
    case .commandSucceeded where isOwnWork, .commandFailed where isOwnWork:
      endRun(index, with: change, text, at: time)
      return nil
    case .progress, .amount, .stored, .waiting, .busy, .enter, .message, .done, .fail, .skip,
      .commandStarted,
      .commandSucceeded, .commandFailed:
      guard time >= verdict.resetAt else { return nil }
      guard let row else { return changeWhole(change, text, from: index, at: time) }
      return changeRow(row, change, text, from: index, at: time)
    }
  }

  @_optimize(speed)
  private mutating func changeWhole(
    _ change: Change, _ text: String?, from index: Int, at time: Seconds
  ) -> String? {
    if change == .waiting { return state.apply(.work(change, text), at: time) }
    if change == .done && hasRunUnderWay && state.whole.status != .failed {
      guard time >= verdict.movedAt else { return nil }
      verdict.waitingDone = Verdict.WaitingDone(message: text)
      verdict.lastDone = verdict.waitingDone
      add(.waitingDone)
      return nil
    }
    if text != nil { jobs.values[index].message = text }
    switch change {
    case .message:
      // What a run is doing must not replace the cause of another job's failure.
      let isRun = jobs.values[index].identity.role == .run
      guard state.whole.status != .failed || !isRun else { return nil }
    case .fail, .commandFailed:
      if change == .fail { noteStatement(by: index, at: time) }
      fail(change, text, at: time)
      return nil
    case .enter(let span):
      noteSpan(span, of: index, at: time)
      guard takeBar(for: index, at: time) else { return nil }
      verdict.sharedSpan = span
    case .progress, .amount, .stored, .busy, .done:
      jobs.values[index].value = change
      jobs.values[index].heardAt = time
      guard takeBar(for: index, at: time) else { return nil }
      if change == .done { verdict.awaitedScripts = [] }
      state.whole.span = jobs.values[index].span ?? verdict.sharedSpan
    // A job with a row of its own has no say in when the whole starts or succeeds.
    case .commandStarted, .commandSucceeded: return nil
    case .skip, .waiting: break
    }
    if text != nil { verdict.messageHolder = holder(index) }
    return state.apply(.work(change, text), at: time)
  }

  mutating func changeRow(
    _ id: String, _ change: Change, _ text: String?, from index: Int, at time: Seconds
  ) -> String? {
    if change.sort != .failure, let place = state.tasks.index(of: id),
      let endedAt = state.tasks.rows[place].attempt?.endedAt
    {
      // A run that was under way when its row failed is not the retry that would clear the failure.
      let job = jobs.values[index]
      let isBesideFailure = job.identity.row == id && state.tasks.marks[place].status == .failed
      guard (isBesideFailure ? job.run?.since ?? time : time) >= endedAt else { return nil }
    }
    if change.sort != .message { takeUp(row: id, by: index) }
    // A row's old news does not take away a Done that came after it.
    let newerDone = state.whole.status == .done && time < verdict.movedAt ? state.whole : nil
    let refusal = state.apply(.row(id: id, change, text), at: time)
    if let newerDone { state.whole = newerDone }
    guard change.sort == .failure else { return refusal }
    // A failure for which there is no row must not be lost.
    if refusal != nil { fail(change, text, at: time) }
    noteFailure(at: time)
    return refusal
  }

  private mutating func takeUp(row id: String, by index: Int) {
    jobs.values[index].rowInHand = id
    settleResumption()
    noteWork(of: index)
  }

  @_optimize(speed)
  private mutating func noteWork(of index: Int) {
    verdict.barHolder = holder(index)
    verdict.pace = .working
    // New work takes Done away, but the runs that a Done waits for are not new.
    if verdict.waitingDone != nil && jobs.values[index].run == nil { verdict.waitingDone = nil }
  }

  /// Makes a job the one whose value the bar shows, unless its news is old or the bar is frozen.
  @_optimize(speed)
  mutating func takeBar(for index: Int, at time: Seconds) -> Bool {
    guard time >= verdict.movedAt, state.whole.status != .failed else { return false }
    verdict.movedAt = time
    noteWork(of: index)
    return true
  }

  @_optimize(speed)
  private func holder(_ index: Int) -> JobID? {
    jobs.values[index].identity.role == .script ? nil : jobs.keys[index]
  }

  private mutating func noteSpan(_ span: Span, of index: Int, at time: Seconds) {
    jobs.values[index].span = span
    jobs.values[index].value = nil
    jobs.values[index].heardAt = time
    let sender = jobs.values[index].identity
    for other in jobs.values.indices where other != index {
      // A line of unknown origin may come from inside any run.
      guard jobs.values[other].run?.hasInnerSteps == false,
        sender.origin == nil || sender.isInside(jobs.keys[other])
      else { continue }
      jobs.values[other].run?.hasInnerSteps = true
      noteChange(ofJob: jobs.keys[other])
    }
  }

  mutating func noteFailure(at time: Seconds) {
    verdict.failedAt = max(verdict.failedAt, time)
    failureCount += 1
  }

  private mutating func reset(at time: Seconds) {
    clear()
    settleResumption()
    verdict.resetAt = max(verdict.resetAt, time)
    for index in jobs.values.indices {
      jobs.values[index].span = nil
      jobs.values[index].value = nil
      jobs.values[index].message = nil
      jobs.values[index].run?.failureBeside = nil
      if jobs.keys[index] == .fifo { jobs.values[index].router.returnHome() }
    }
  }

  private mutating func clear() {
    endFailedJob()
    state.apply(.reset, at: 0)
    image = nil
    let resetAt = verdict.resetAt
    verdict = Verdict()
    verdict.resetAt = resetAt
    noteEndOfJob()
  }

  /// Removes the rows of work that is over, which would otherwise hold the bar of the next.
  package mutating func removeRows() {
    if !state.tasks.isEmpty { giveUpJob() }
  }

  mutating func giveUpJob() {
    state.tasks = Checklist()
    verdict.runOfRows = nil
    unsaved = .all
    noteEndOfJob()
  }

  private mutating func noteEndOfJob() {
    milestones?.append(.reset)
    jobPhase = [.ended, .betweenUnits].contains(jobPhase) && hasRunUnderWay ? .betweenUnits : .none
    timekeeper?.giveUp()
  }

  /// Takes back the work and the failure that this board had before `startAfresh`.
  package mutating func resume(_ earlier: Board) {
    state.whole = earlier.state.whole
    state.tasks = earlier.state.tasks
    verdict = earlier.verdict
    timekeeper = earlier.timekeeper
    revision += 1
    unsaved = .all
  }

  /// Goes back to the state before any input, but keeps the title and the `@info` rows.
  package mutating func startAfresh() {
    clear()
    state.whole.message = initial.message
    if let span = initial.span { state.apply(.enter(span), at: 0) }
    verdict.sharedSpan = initial.span
    revision += 1
    unsaved = .all
  }

  /// Returns whether this is news.
  package mutating func note(_ machine: Machine) -> Bool {
    guard machine != state.ownTexts.machine else { return false }
    state.ownTexts.machine = machine
    revision += 1
    return true
  }

  /// Takes a sample for the time left. Call this when the events of one moment have been applied.
  package mutating func measure(at time: Seconds) { estimator.note(reportedWork, at: time) }

  // MARK: Keeping track of changes

  /// Runs `change`, which carries `event` out, and notes what must be saved and logged of it.
  @_optimize(speed)
  mutating func noting(
    _ event: Event, from index: Int?, at time: Seconds, _ change: (inout Board) -> Void
  ) {
    var newOwner: TaskRow.Owner?
    if let index, let row = event.rowID, time >= verdict.resetAt {
      newOwner = makeWay(for: event, ofRow: row, from: index, at: time)
    }
    let before = shownStatus
    let earlierFault = event.isFailure && before == .failed ? shownWork.fault : nil
    let place = event.rowID.flatMap { state.tasks.index(of: $0) }
    let rowWasActive = place.map { state.tasks.marks[$0].status.isActive } ?? false
    change(&self)
    revision += 1
    let after = shownStatus
    let hasNewOutcome = after != before && (after.isOutcome || before.isOutcome)
    if hasNewOutcome || event.isFailure || event == .reset { unsaved = .all }
    noteChange(ofJob: index.map { jobs.keys[$0] } ?? .fifo)
    if followsJob || !event.isPassing { noteStart(event, after: before) }
    if let row = place ?? event.rowID.flatMap({ state.tasks.index(of: $0) }) {
      if let newOwner { state.tasks.give(row: row, to: newOwner) }
      noteChange(ofRow: row)
      // To plan or to select a row that has finished says nothing new of it.
      let isOld =
        event.change == nil && state.tasks.rows[row].phase != .waiting
        && !state.tasks.marks[row].status.isActive
      if (!rowWasActive || !event.isPassing) && !isOld { noteMilestone(ofRow: row) }
    }
    if followsJob { noteProgressOfJob(event, from: index, at: time) }
    guard milestones != nil && after.isOutcome else { return }
    if after != before || (event.isFailure && shownWork.fault != earlierFault) {
      var screen = Screen(self)
      // The rows have milestones of their own.
      screen.tasks = Checklist()
      milestones?.append(.outcome(screen))
    }
  }

  package var wantsMilestones: Bool { milestones != nil }
  mutating func add(_ milestone: Milestone) { milestones?.append(milestone) }

  /// Returns the milestones since the last call. None are kept before the first call.
  package mutating func takeMilestones() -> [Milestone] {
    defer { milestones = [] }
    return milestones ?? []
  }

  mutating func noteMilestone(ofRow index: Int) {
    if milestones != nil { milestones?.append(.row(state.tasks.rows[index])) }
  }

  @_optimize(speed)
  mutating func noteChange(ofJob id: JobID) {
    guard case .some(let rows, let jobs) = unsaved ?? .some(rows: [], jobs: []), !jobs.contains(id)
    else { return }
    unsaved = jobs.count < Board.mostListedChanges ? .some(rows: rows, jobs: jobs + [id]) : .all
  }

  private mutating func noteChange(ofRow index: Int) {
    guard case .some(let rows, let jobs) = unsaved ?? .some(rows: [], jobs: []),
      !rows.contains(index)
    else { return }
    unsaved = rows.count < Board.mostListedChanges ? .some(rows: rows + [index], jobs: jobs) : .all
  }
}

extension Event {
  /// Whether this event says how far some work is, or that it has begun.
  var reportsWork: Bool {
    rowID != nil || change?.sort == .value || change?.sort == .beginning
  }

  /// Whether this shows that the work which a `@done` was said of goes on. A wait for the next unit does not.
  fileprivate func takesDoneBack(by sender: Job) -> Bool {
    rowID != nil || isFailure || (change?.sort == .value && change != .busy && sender.run == nil)
  }

  /// The ID of the row that this event names, or nil if it names none.
  package var rowID: String? {
    switch self {
    case .row(let id, _, _), .plan(let id, _, _), .begin(let id, _): id
    case .work, .selectTask, .label, .info, .log, .notice, .mark, .visibility, .reset: nil
    }
  }
}
