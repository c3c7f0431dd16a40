import Model
import System

/// Turns a board's milestones into the lines of a record. It has no clock and does no I/O.
package struct Recorder {
  /// The last line of each row of this job.
  private var written = SortedTable<String, RecordLine>()
  /// The whole's attempt, which is 0 between two jobs.
  private var attempt = 0
  private var startedAt: Seconds = 0
  /// The `@info` rows that were set for this job, and how they stood in the last line that had them.
  private var info: [InfoRow] = []
  private var writtenInfo: [InfoRow] = []
  private var writtenTitle = ""
  private var hasFailed = false

  package init() {}

  /// Makes a recorder that goes on with a job.
  package init(continuing job: RecordedJob) {
    for line in job.rows { if let id = line.task { written[id] = line } }
    attempt = job.attempt
    info = job.info
    writtenInfo = info
  }

  package mutating func lines(of milestones: [Board.Milestone], title: String, at now: Seconds)
    -> [RecordLine]
  {
    var lines: [RecordLine] = []
    func begin() {
      attempt += 1
      startedAt = now
      lines.append(RecordLine(state: .running, attempt: attempt, title: title))
      writtenTitle = title
    }
    for milestone in milestones {
      switch milestone {
      case .start: begin()
      case .info(let row):
        info.removeAll { $0.name == row.name }
        if !row.text.isEmpty { info.append(row) }
      case .row(let row):
        var line = RecordLine(row)
        guard !line.repeats(written[row.id]) else { continue }
        if attempt == 0 { begin() }
        written[row.id] = line
        // A job that goes on after a power cut needs its serial number.
        if info != writtenInfo { line.info = info }
        if title != writtenTitle { line.title = title }
        writtenInfo = info
        writtenTitle = title
        lines.append(line)
      case .outcome(let screen):
        if attempt == 0 { begin() }
        lines.append(outcome(on: screen, at: now))
        if screen.work.status == .done { self = Recorder() } else { hasFailed = true }
      case .reset:
        guard attempt > 0 else { continue }
        lines.append(RecordLine(state: .reset, seconds: now - startedAt, attempt: attempt))
        // A script that begins with `@reset` keeps the facts that its caller has set for it.
        let kept = written.keys.isEmpty && !hasFailed ? info : []
        self = Recorder()
        info = kept
      }
    }
    return lines
  }

  private func outcome(on screen: Screen, at now: Seconds) -> RecordLine {
    var line = RecordLine(
      state: screen.work.status == .done ? .done : .failed, message: screen.work.message,
      seconds: now - startedAt, attempt: attempt, title: screen.title, fault: screen.work.fault,
      info: info)
    line.fault.cause = line.fault.headline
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
      task: row.id, state: state, message: row.isFinished ? row.result : "",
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
