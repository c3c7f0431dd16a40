import Client
import Model
import Records
import SessionMachine
import System

/// Keeps the record and the timing of a session's job up to date.
package struct JobFiles {
  /// Lines that wait for a disk are tried this often.
  private static let retryInterval: Seconds = 2
  /// A boot looks for a newer timing this often, because its root may have changed.
  private static let lookingInterval: Seconds = 1

  let paths: JobPaths
  private(set) var job: Timekeeper.Job
  private var record: RecordFile?
  private(set) var sign: RecordSign?
  private var timing: TimingStore?
  private var nextLook: Seconds = 0
  /// When to try the lines that wait for a disk. This is infinity while there are none.
  private(set) var nextTry = Seconds.infinity
  /// The cause for a row that was running when the power went.
  private let interruption: String
  /// Who may read a new record, beside its owner.
  private let group: UInt32?

  package init(_ paths: JobPaths, of job: Timekeeper.Job, interruption: String, group: UInt32?) {
    self.paths = paths
    self.job = job
    self.interruption = interruption
    self.group = group
    record = paths.record.map {
      RecordFile(path: $0, group: group, edition: paths.edition, inputs: paths.inputs)
    }
    timing = paths.timing.map(TimingStore.init)
  }

  /// Returns the files at other paths. The lines that could not be stored yet stay on the board.
  func followed(by paths: JobPaths, on session: Session) -> JobFiles {
    if let writer = record?.writer, !writer.unwritten.isEmpty,
      session.board.overdueLines.count < Limits.overdueRecords
    {
      session.board.overdueLines.append(OverdueLines(path: writer.path, bytes: writer.unwritten))
    }
    storeOverdueLines(of: session)
    return JobFiles(paths, of: .ordinary, interruption: interruption, group: group)
  }

  private func storeOverdueLines(of session: Session) {
    session.board.overdueLines = session.board.overdueLines.compactMap { lines in
      var writer = RecordWriter(path: lines.path, group: group, unwritten: lines.bytes)
      writer.flush()
      return writer.unwritten.isEmpty
        ? nil : OverdueLines(path: lines.path, bytes: writer.unwritten)
    }
  }

  /// Writes the record's new lines, and tries those that wait if the time has come.
  private mutating func write(_ milestones: [Board.Milestone], of session: Session, at now: Seconds)
  {
    // An earlier job's lines go first.
    if let index = session.board.overdueLines.firstIndex(where: { $0.path == paths.record }) {
      record?.writer.unwritten.insert(
        contentsOf: session.board.overdueLines.remove(at: index).bytes, at: 0)
    }
    if !milestones.isEmpty { record?.add(milestones, title: session.screen.title, at: now) }
    if nextTry == .infinity || now >= nextTry || session.isEndingForGood {
      record?.writer.flush()
      storeOverdueLines(of: session)
      nextTry = .infinity
    }
    let isWaiting = record?.writer.unwritten.isEmpty == false || !session.board.overdueLines.isEmpty
    nextTry = isWaiting ? min(nextTry, now + JobFiles.retryInterval) : .infinity
  }

  /// The saved notes have the lines that wait, so they must not be written here too.
  mutating func leaveRecordToSuccessor() { record = nil }

  /// Begins to keep the files for whatever comes next.
  mutating func attach(to session: Session, at now: Seconds) {
    defer { renewSign(for: session) }
    session.board.jobPhase = .none
    session.board.resumption = .settled
    session.board.timekeeper =
      timing == nil ? nil : Timekeeper(of: job, following: timing?.readIfNew())
    if record != nil { _ = session.board.takeMilestones() }
    record?.begin(with: session.board.recentFacts)
    guard paths.resumes, let last = record?.continueLastJob(at: now) else { return }
    let firstOwnAttempt: Int
    do throws(Failure) {
      guard !last.edition.differs(from: paths.edition) else {
        throw Failure(Board.Resumption.otherVersion)
      }
      firstOwnAttempt = try record?.takeOverInputs(from: last).firstOwnAttempt ?? 1
    } catch {
      session.board.resumption = .discarded(cause: error.message)
      record?.begin(with: session.board.recentFacts)
      return session.resume { _ in }
    }
    session.resume {
      last.restore(into: &$0, interruption: interruption, firstOwnAttempt: firstOwnAttempt)
    }
    for id in last.interruptedRows { session.board.noteOutcome(ofRow: id) }
    session.board.resumption = .open(
      Board.Inheritance(from: last.edition, facts: last.info, to: paths.edition))
    session.board.joinWorkUnderWay()
  }

  /// Goes on with the job that a predecessor of this listener has left under way.
  mutating func join(_ session: Session) {
    session.board.joinWorkUnderWay()
    guard let notes = session.board.recordNotes,
      record?.takeOver(from: notes, showing: session.board.state.tasks) == true
    else { return }
    if notes.attempt > 0 { session.board.jobPhase = .started }
    if notes.hasOutcome { session.board.jobPhase = .ended }
    renewSign(for: session)
  }

  private mutating func renewSign(for session: Session) {
    let toCome = session.board.jobPhase == .started ? 0 : 1
    sign = record.map { RecordSign(record: $0.writer.path, attempt: $0.notes.attempt + toCome) }
  }

  /// Returns what the user must hear of the files since the last call.
  mutating func store(_ milestones: [Board.Milestone], of session: Session, at now: Seconds)
    -> [String]
  {
    write(milestones, of: session, at: now)
    var notes = record?.notes
    notes?.resumes = paths.resumes
    notes?.hasOutcome = session.board.jobPhase == .ended
    session.board.recordNotes = notes
    renewSign(for: session)
    if let lesson = session.board.timekeeper?.lesson {
      session.board.timekeeper?.lesson = nil
      timing?.write(lesson)
    }
    if session.board.timekeeper?.job == .boot && now >= nextLook {
      nextLook = now + JobFiles.lookingInterval
      if let newer = timing?.readIfNew() { session.follow(newer) }
    }
    let warnings = (record?.writer.warnings.take() ?? []) + (timing?.warnings.take() ?? [])
    guard case .discarded(let cause) = session.board.resumption else { return warnings }
    session.board.resumption = .settled
    return [cause + ", so this one starts afresh"] + warnings
  }
}
