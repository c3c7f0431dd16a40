import Model
import System

/// Turns a board's milestones into the lines of a record. It has no clock and does no I/O.
package struct Recorder {
  /// The last line of each row of this job.
  private var written = SortedTable<String, RecordLine>()
  var notes = RecordNotes()
  private var writtenTitle = ""
  private var hasUnwrittenInfo = false
  /// What the command has named, and the titles since a row was last worked on.
  private let commandsEdition: Edition
  private var titlesEdition = Edition()
  /// This is nil once a row has been worked on, since later titles do not say which job this is.
  private var writtenEdition: Edition? = Edition()

  /// `facts` are the `@info` rows that have been set for the job that comes.
  package init(facts: [InfoRow], of edition: Edition) {
    notes.newInfo = facts
    commandsEdition = edition
  }

  /// Makes a recorder that goes on with a job that has been read back.
  package init(continuing job: RecordedJob, as edition: Edition, at now: Seconds) {
    commandsEdition = edition
    notes.attempt = job.attempt
    notes.startedAt = now
    notes.info = job.info
    for line in job.rows { remember(line) }
  }

  /// Makes a recorder that goes on where a predecessor's has stopped.
  package init(from notes: RecordNotes, showing tasks: Checklist, as edition: Edition) {
    commandsEdition = edition
    self.notes = notes
    self.notes.rows = []
    for row in notes.rows.compactMap(tasks.row) { remember(line(of: row)) }
  }

  private func line(of row: TaskRow) -> RecordLine {
    var line = RecordLine(row)
    line.attempt = max(1, line.attempt - (notes.formerAttempts[row.id] ?? 0))
    return line
  }

  private mutating func remember(_ line: RecordLine) {
    guard let id = line.task else { return }
    if written[id] == nil { notes.rows.append(id) }
    written[id] = line
    guard line.state != .waiting else { return }
    writtenEdition = nil
    titlesEdition = Edition()
  }

  package mutating func lines(of milestones: [Board.Milestone], title: String, at now: Seconds)
    -> [RecordLine]
  {
    var lines: [RecordLine] = []
    func begin() {
      notes.attempt += 1
      notes.startedAt = now
      lines.append(
        RecordLine(state: .running, attempt: notes.attempt, title: title, edition: takeNewEdition())
      )
      writtenTitle = title
    }
    for milestone in milestones {
      switch milestone {
      case .start: begin()
      case .info(let row): notes.newInfo = notes.newInfo.filter { $0.name != row.name } + [row]
      case .title(let text): titlesEdition = titlesEdition.joined(with: Edition(title: text))
      case .row(let row):
        var line = line(of: row)
        guard !line.repeats(written[row.id]) else { continue }
        if notes.attempt == 0 { begin() }
        // A job that goes on after a power cut needs its serial number.
        takeInNewInfo()
        if hasUnwrittenInfo { line.info = notes.info }
        hasUnwrittenInfo = false
        if title != writtenTitle { line.title = title }
        writtenTitle = title
        line.edition = takeNewEdition()
        remember(line)
        lines.append(line)
      case .end(let screen, let isLate):
        if notes.attempt == 0 { begin() }
        // What was set after a job's last word is meant for the next.
        if !isLate { takeInNewInfo() }
        lines.append(outcome(on: screen, at: now))
        hasUnwrittenInfo = false
        if !isLate { titlesEdition = Edition() }
        // Without rows, there is nothing to go on with.
        guard screen.status != .failed || screen.tasks.isEmpty else { continue }
        forgetJob()
        for row in screen.tasks.rows { notes.formerAttempts[row.id] = row.attempt?.number }
      case .reset:
        if notes.attempt > 0 {
          lines.append(
            RecordLine(
              state: .reset, seconds: now - notes.startedAt, attempt: notes.attempt,
              info: notes.info)
          )
        }
        forgetJob()
      // These may prove to have been the job's last word.
      case .outcome: if notes.attempt > 0 { takeInNewInfo() }
      case .waitingDone: takeInNewInfo()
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

  private mutating func takeInNewInfo() {
    let before = notes.info
    notes.info.removeAll { old in notes.newInfo.contains { $0.name == old.name } }
    notes.info += notes.newInfo.filter { !$0.text.isEmpty }
    notes.newInfo = []
    if notes.info != before { hasUnwrittenInfo = true }
  }

  private func outcome(on screen: Screen, at now: Seconds) -> RecordLine {
    var line = RecordLine(
      state: screen.status == .failed ? .failed : .done, message: screen.work.message,
      seconds: now - notes.startedAt, attempt: notes.attempt, title: screen.title,
      fault: screen.work.fault,
      info: notes.info)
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
