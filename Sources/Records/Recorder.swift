import Model
import System

/// Turns a board's milestones into the lines of a record. It has no clock and does no I/O.
package struct Recorder {
  /// The last line of each row of this job.
  private var written = SortedTable<String, RecordLine>()
  /// How many attempts a row had in earlier jobs, which have left it on the screen.
  private var formerAttempts = SortedTable<String, Int>()
  /// The whole's attempt, which is 0 between two jobs.
  private var attempt = 0
  var notes: RecordNotes
  /// The `@info` rows that the job's last line had.
  private var writtenInfo: [InfoRow] = []
  private var writtenTitle = ""
  /// What the command has named, and the titles since a row was last worked on.
  private let commandsEdition: Edition
  private var titlesEdition = Edition()
  /// This is nil once a row has been worked on, since later titles do not say which job this is.
  private var writtenEdition: Edition? = Edition()

  /// `facts` are the `@info` rows that have been set for the job that comes.
  package init(facts: [InfoRow], of edition: Edition) {
    notes = RecordNotes(newInfo: facts)
    commandsEdition = edition
  }

  /// Makes a recorder that goes on with a job.
  package init(continuing job: RecordedJob, as edition: Edition, at now: Seconds) {
    commandsEdition = edition
    if job.rows.contains(where: { $0.state != .waiting }) { writtenEdition = nil }
    for line in job.rows { if let id = line.task { written[id] = line } }
    attempt = job.attempt
    notes = RecordNotes(startedAt: now)
    writtenInfo = job.info
  }

  package mutating func lines(of milestones: [Board.Milestone], title: String, at now: Seconds)
    -> [RecordLine]
  {
    var lines: [RecordLine] = []
    func begin() {
      attempt += 1
      notes.startedAt = now
      lines.append(
        RecordLine(state: .running, attempt: attempt, title: title, edition: takeNewEdition()))
      writtenTitle = title
    }
    for milestone in milestones {
      switch milestone {
      case .start: begin()
      case .info(let row): notes.newInfo = notes.newInfo.filter { $0.name != row.name } + [row]
      case .title(let text): titlesEdition = titlesEdition.joined(with: Edition(title: text))
      case .row(let row):
        var line = RecordLine(row)
        line.attempt = max(1, line.attempt - (formerAttempts[row.id] ?? 0))
        guard !line.repeats(written[row.id]) else { continue }
        if attempt == 0 { begin() }
        written[row.id] = line
        // A job that goes on after a power cut needs its serial number.
        if takeInNewInfo() { line.info = writtenInfo }
        if title != writtenTitle { line.title = title }
        writtenTitle = title
        line.edition = takeNewEdition()
        if line.state != .waiting {
          writtenEdition = nil
          titlesEdition = Edition()
        }
        lines.append(line)
      case .end(let screen, let isLate):
        if attempt == 0 { begin() }
        // What was set after a job's last word is meant for the next.
        if !isLate { _ = takeInNewInfo() }
        lines.append(outcome(on: screen, at: now))
        if !isLate { titlesEdition = Edition() }
        // Without rows, there is nothing to go on with.
        guard screen.status != .failed || screen.tasks.isEmpty else { continue }
        forgetJob()
        for row in screen.tasks.rows { formerAttempts[row.id] = row.attempt?.number }
      case .reset:
        if attempt > 0 {
          lines.append(
            RecordLine(
              state: .reset, seconds: now - notes.startedAt, attempt: attempt, info: writtenInfo)
          )
        }
        forgetJob()
      case .outcome: break
      }
    }
    return lines
  }

  private mutating func forgetJob() {
    let titles = titlesEdition
    self = Recorder(facts: notes.newInfo, of: commandsEdition)
    titlesEdition = titles
  }

  /// Returns an empty edition if the record has the present one already.
  private mutating func takeNewEdition() -> Edition {
    let edition = commandsEdition.joined(with: titlesEdition)
    guard let written = writtenEdition, written != edition else { return Edition() }
    writtenEdition = edition
    return edition
  }

  /// Returns whether that has changed anything.
  private mutating func takeInNewInfo() -> Bool {
    let before = writtenInfo
    writtenInfo.removeAll { old in notes.newInfo.contains { $0.name == old.name } }
    writtenInfo += notes.newInfo.filter { !$0.text.isEmpty }
    notes.newInfo = []
    return writtenInfo != before
  }

  private func outcome(on screen: Screen, at now: Seconds) -> RecordLine {
    var line = RecordLine(
      state: screen.status == .failed ? .failed : .done, message: screen.work.message,
      seconds: now - notes.startedAt, attempt: attempt, title: screen.title,
      fault: screen.work.fault,
      info: writtenInfo)
    line.fault.cause = line.fault.headline
    line.notPassed = screen.tasks.rows.map { $0.id }.filter { written[$0]?.state != .done }
    return line
  }
}

extension RecordLine {
  fileprivate init(_ row: TaskRow) {
    let state: State =
      switch row.status {
      case .waiting: .waiting
      case .busy, .running: .running
      case .done: .done
      case .failed: .failed
      case .skipped: .skipped
      }
    self.init(
      task: row.id, state: state, message: state == .waiting || state == .running ? "" : row.result,
      seconds: row.duration ?? 0, attempt: row.attempt?.number ?? 1, text: row.text,
      weight: row.weight, fault: row.work.fault)
    fault.cause = fault.headline ?? row.cause
  }

  fileprivate func repeats(_ earlier: RecordLine?) -> Bool {
    guard let earlier else { return false }
    return state == earlier.state && attempt == earlier.attempt && text == earlier.text
      && message == earlier.message && abs(weight - earlier.weight) < 1e-5 * max(1, weight)
  }
}
