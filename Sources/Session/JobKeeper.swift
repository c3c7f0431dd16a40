import Model
import SessionMachine
import System

/// Decides whose files a session keeps: its own, or for a while those that a feeder has brought. That is
/// how a job keeps its record under a boot's splash.
struct JobKeeper {
  private struct Guest {
    let job: JobID
    /// The connection, which is told of problems with the files.
    var client: JobID
    /// The listener's own files, which come back when the feeder has gone.
    let ownPaths: JobPaths
  }

  private var files: JobFiles
  private var guest: Guest?
  /// The milestones that wait for `takeMilestones`. This is nil until someone wants them.
  private var milestones: [Board.Milestone]?

  init(_ files: JobFiles, for session: Session) {
    self.files = files
    self.files.attach(to: session, at: monotonicTime())
  }

  var keepsRecord: Bool { files.keepsRecord }

  mutating func joinPredecessor(of session: Session) { files.join(session, at: monotonicTime()) }

  /// Takes on the files of a feeder that has just greeted. The session must not know of that yet.
  mutating func admit(
    _ job: JobID, _ identity: Identity, client: JobID, to session: Session, at now: Seconds
  ) {
    let paths = identity.paths
    if guest?.job == job { guest?.client = client }
    guard !paths.isEmpty else { return }
    // The last guest may have gone a moment ago.
    store(of: session, at: now)
    // A boot's timing does not come back, since a job has taken its screen.
    var own = files.job == .boot && !keepsRecord ? JobPaths() : files.paths
    own.resumes = false
    // The runs inside a job may name its files too, as all do that read them from the settings.
    let isSame = paths.record == own.record && paths.timing == own.timing
    let isFree = guest == nil && (own.isEmpty || !session.board.hasRunUnderWay)
    if isSame && !(isFree && paths.resumes) { return }
    guard isFree else {
      return session.refuse(
        "the listener keeps the files of another job; ignoring --record and --timing", to: client)
    }
    guest = Guest(job: job, client: client, ownPaths: own)
    let isKnown = session.board.jobs[job] != nil
    var wanted = paths
    if isKnown { wanted.resumes = false }
    keep(wanted, for: session, at: now)
    session.board.add(job, identity)
    if isKnown { files.join(session, at: now) }
    if identity.isWholeJob { session.board.owner = job }
  }

  mutating func takeMilestones(of session: Session) -> [Board.Milestone] {
    milestones = milestones ?? []
    store(of: session, at: monotonicTime())
    defer { milestones = [] }
    return milestones ?? []
  }

  mutating func store(of session: Session, at now: Seconds) {
    guard milestones != nil || !files.paths.isEmpty || session.board.wantsMilestones else { return }
    let hasGuestGone =
      guest.map {
        session.board.jobs[$0.job] == nil
          || (session.board.owner == $0.job && session.board.jobPhase == .ended)
      } ?? false
    if hasGuestGone || session.isEndingForGood { session.board.endFailedJob() }
    let new = session.board.takeMilestones()
    milestones?.append(contentsOf: new)
    for warning in files.store(new, of: session, at: now) {
      session.refuse(warning, to: guest?.client)
    }
    guard hasGuestGone, let own = guest?.ownPaths else { return }
    guest = nil
    keep(own, for: session, at: now)
    session.board.owner = session.board.host
  }

  private mutating func keep(_ paths: JobPaths, for session: Session, at now: Seconds) {
    files = JobFiles(paths, of: .ordinary, interruption: files.interruption, group: files.group)
    files.attach(to: session, at: now)
  }
}
