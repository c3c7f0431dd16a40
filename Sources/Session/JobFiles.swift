import Model
import Records
import SessionMachine
import System

/// Keeps a session's record and its timing up to date.
package struct JobFiles {
  /// A boot looks for a newer timing this often, because its root may have changed.
  private static let lookingInterval: Seconds = 1

  private var record: RecordFile?
  private var timing: TimingStore?
  private let job: Timekeeper.Job
  private var nextLook: Seconds = 0

  package init(record: String?, timing: String?, of job: Timekeeper.Job, group: UInt32?) {
    self.record = record.map { RecordFile(path: $0, group: group) }
    self.timing = timing.map(TimingStore.init)
    self.job = job
  }

  var keepsRecord: Bool { record != nil }

  /// Puts the record's last job into a first state, unless that job is over.
  package mutating func resume(into state: inout ProgressState, interruption: String) {
    record?.continueLastJob()?.restore(into: &state, interruption: interruption)
  }

  mutating func attach(to session: Session) {
    if keepsRecord { _ = session.board.takeMilestones() }
    guard timing != nil else { return }
    var timekeeper = Timekeeper(of: job, following: timing?.readIfNew())
    timekeeper.join(session.board.state)
    session.board.timekeeper = timekeeper
  }

  mutating func store(_ milestones: [Board.Milestone], of session: Session, at now: Seconds) {
    if !milestones.isEmpty { record?.add(milestones, title: session.screen.title, at: now) }
    if let lesson = session.board.timekeeper?.lesson {
      session.board.timekeeper?.lesson = nil
      timing?.write(lesson)
    }
    guard session.board.timekeeper?.job == .boot, now >= nextLook else { return }
    nextLook = now + JobFiles.lookingInterval
    if let newer = timing?.readIfNew() { session.follow(newer) }
  }
}
