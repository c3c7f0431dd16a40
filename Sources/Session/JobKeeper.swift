import Client
import Input
import Model
import SessionMachine
import System

/// Decides whose files a session keeps: its own, or for a while those that a feeder has brought. That is
/// how a job keeps its record under a boot's splash.
struct JobKeeper {
  private var files: JobFiles
  /// The listener's own files, which come back when a guest has gone.
  private var ownPaths = JobPaths()
  /// The guest's connection, which is told of problems with the files.
  private var guestsClient: JobID?
  /// The milestones that wait for `takeMilestones`. This is nil until someone wants them.
  private var milestones: [Board.Milestone]?

  init(_ files: JobFiles, for session: Session) {
    self.files = files
    self.files.attach(to: session, at: monotonicTime())
  }

  var recordSign: RecordSign? { files.sign }
  /// When `store` must be called even if nothing has happened.
  var deadline: Seconds { files.nextTry }

  /// Goes on with the files of the job that the restored board has under way.
  mutating func joinPredecessor(of session: Session) {
    let now = monotonicTime()
    guard let guest = session.board.guest else { return files.join(session) }
    ownPaths = pathsToComeBackTo
    rejoin(guest.job, with: guest.paths, session, at: now)
  }

  /// A boot's timing does not come back, since a job has taken its screen.
  private var pathsToComeBackTo: JobPaths {
    var paths = files.job == .boot && recordSign == nil ? JobPaths() : files.paths
    paths.resumes = false
    return paths
  }

  /// Takes on the files of a feeder that has just greeted. The session must not know of that yet.
  mutating func admit(
    _ job: JobID, _ identity: Identity, client: JobID, to session: Session, at now: Seconds
  ) {
    let paths = identity.paths
    guard !paths.isEmpty else { return }
    // The last guest may have gone a moment ago.
    store(of: session, at: now)
    if session.board.guest?.job == job {
      guestsClient = client
      if files.paths.isEmpty { rejoin(job, with: paths, session, at: now) }
      return
    }
    let own = pathsToComeBackTo
    // The runs inside a job may name its files too, as all do that read them from the settings.
    let isSame = paths.record == own.record && paths.timing == own.timing
    let hasOwnJob = session.board.hasRunUnderWay || (!isSame && session.board.jobPhase == .started)
    let isFree = session.board.guest == nil && (own.isEmpty || !hasOwnJob)
    let asksToResume = isFree && paths.resumes
    // A job that meant to resume must hear that the rows on the screen are another job's.
    let isRival = paths.resumes && session.board.guest.map { !identity.isInside($0.job) } == true
    if isSame && !asksToResume && !isRival { return }
    guard isFree else {
      return session.refuse(
        "the listener keeps the files of another job; ignoring --record and --timing", to: client)
    }
    ownPaths = own
    guestsClient = client
    guard session.board.jobs[job] == nil else { return rejoin(job, with: paths, session, at: now) }
    if identity.isWholeJob { removeEarlierResults(from: session, before: identity) }
    keep(paths, for: session, at: now)
    session.board.add(job, identity)
    note(guest: job, paths, on: session)
  }

  /// A job with files of its own must not find the rows of one that is over.
  private func removeEarlierResults(from session: Session, before job: Identity) {
    session.board.removeResultsOfEndedRuns(before: job)
    guard !session.board.hasRunUnderWay else { return }
    if session.board.state.whole.status.isOutcome { session.board.removeRows() }
    session.board.removeResultsOfLastGuest()
  }

  /// Keeps the files of a guest whose job is under way already.
  private mutating func rejoin(
    _ job: JobID, with named: JobPaths, _ session: Session, at now: Seconds
  ) {
    var paths = named
    paths.resumes = false
    keep(paths, for: session, at: now)
    files.join(session)
    note(guest: job, paths, on: session)
  }

  private func note(guest job: JobID, _ paths: JobPaths, on session: Session) {
    session.board.guest = (job, paths)
    if session.board.jobs[job]?.identity.isWholeJob == true { session.board.owner = job }
  }

  mutating func takeMilestones(of session: Session) -> [Board.Milestone] {
    milestones = milestones ?? []
    store(of: session, at: monotonicTime())
    defer { milestones = [] }
    return milestones ?? []
  }

  /// The board is saved first, because a slow record must not hold that up. Storing may change it again.
  mutating func store(of session: Session, at now: Seconds, savingTo listener: Listener?) {
    listener?.save(&session.board, at: now)
    guard hasWork(in: session) else { return }
    store(of: session, at: now)
    listener?.save(&session.board, at: now)
  }

  private func hasWork(in session: Session) -> Bool {
    milestones != nil || !files.paths.isEmpty || !session.board.overdueLines.isEmpty
      || session.board.wantsMilestones
      || session.board.guest != nil
  }

  /// Leaves the guest's record to the `Caretaker`.
  mutating func letGo(of session: Session, at now: Seconds) {
    session.board.guest = nil
    session.board.overdueLines = []
    files.leaveRecordToSuccessor()
    keep(JobPaths(), for: session, at: now)
  }

  private mutating func store(of session: Session, at now: Seconds) {
    let hasGuestGone =
      session.board.guest.map {
        session.board.jobs[$0.job] == nil
          || (session.board.owner == $0.job && session.board.jobPhase == .ended)
      } ?? false
    let isOverForGood = session.isEndingForGood && !session.board.isAbandoned
    if hasGuestGone || isOverForGood { session.board.endFailedJob() }
    let new = session.board.takeMilestones()
    milestones?.append(contentsOf: new)
    for warning in files.store(new, of: session, at: now) {
      session.refuse(warning, to: guestsClient)
    }
    guard hasGuestGone else { return }
    session.board.guest = nil
    guestsClient = nil
    session.board.endOfLastGuest = session.board.state.tasks.rows.map { $0.heardAt }.max()
    keep(ownPaths, for: session, at: now)
    session.board.recordNotes = nil
    session.board.owner = session.board.host
    // The new files find out whether lines wait.
    if !session.board.overdueLines.isEmpty { store(of: session, at: now) }
  }

  private mutating func keep(_ paths: JobPaths, for session: Session, at now: Seconds) {
    files = files.followed(by: paths, on: session)
    files.attach(to: session, at: now)
  }
}
