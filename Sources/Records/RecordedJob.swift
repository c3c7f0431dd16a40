import Model
import System

/// The last job of a record, as far as it had come.
package struct RecordedJob {
  package enum Search {
    /// The last job has ended, or there is none.
    case nothingToResume
    case found(RecordedJob)
    /// The job began before the bytes that were searched.
    case needsMore
  }

  /// The last line of each row, in the order of the checklist.
  private(set) var rows: [RecordLine] = []
  /// For each of those, the job's attempt in which the row got that state.
  private var attemptsOfRows: [Int] = []
  package private(set) var info: [InfoRow] = []
  private(set) var attempt = 1
  private var title = ""
  package private(set) var edition = Edition()

  /// Reads the end of a record backwards, up to the start of its last job.
  package static func search(_ tail: [UInt8]) -> Search {
    var lines: [RecordLine] = []
    var rest = tail[...]
    while !rest.isEmpty {
      let start = rest.dropLast().lastIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? 0
      let line = RecordLine(Array(rest[start...]))
      rest = rest[..<start]
      guard let line else { continue }
      // If a job's first line is lost, its rows must not be mixed with those of the job before.
      if line.endsJob && lines.isEmpty { return .nothingToResume }
      if !line.endsJob { lines.append(line) }
      if line.beginsJob || line.endsJob { return .found(RecordedJob(lines.reversed())) }
    }
    return .needsMore
  }

  private init(_ lines: [RecordLine]) {
    var places = SortedTable<String, Int>()
    for line in lines {
      info = line.info ?? info
      title = line.title ?? title
      edition = edition.joined(with: line.edition)
      guard let id = line.task else {
        attempt = line.attempt
        continue
      }
      if let place = places[id] {
        // A row that has only been renamed has not been worked on.
        if line.state != rows[place].state || line.attempt != rows[place].attempt {
          attemptsOfRows[place] = attempt
        }
        rows[place] = line
      } else if rows.count < Limits.tasks {
        places[id] = rows.count
        rows.append(line)
        attemptsOfRows.append(attempt)
      }
    }
  }

  package var interruptedRows: [String] {
    rows.filter { $0.state == .running }.compactMap { $0.task }
  }

  /// Puts the job's rows and facts into a fresh state. `interruption` is the cause for a row that was
  /// running. What was done before the job's attempt `firstOwnAttempt` is marked as inherited.
  package func restore(into state: inout ProgressState, interruption: String, firstOwnAttempt: Int)
  {
    if state.labels[.title].isEmpty { state.labels[.title] = title }
    for row in info { state.apply(.info(name: row.name, text: row.text), at: 0) }
    for (line, attemptOfJob) in zip(rows, attemptsOfRows) {
      guard let id = line.task else { continue }
      state.apply(.plan(id: id, weight: line.weight, name: line.text), at: 0)
      let text = line.message.isEmpty ? line.fault.cause : line.message
      let failure = line.fault.exitStatus.map {
        Change.commandFailed(status: $0, lastLines: line.fault.lastLines)
      }
      switch line.state {
      case .waiting, .reset: continue
      case .running: state.apply(.row(id: id, .fail, interruption), at: 0)
      case .failed: state.apply(.row(id: id, failure ?? .fail, text), at: 0)
      case .done: state.apply(.row(id: id, .done, text), at: 0)
      case .skipped: state.apply(.row(id: id, .skip, text), at: 0)
      }
      guard var row = state.tasks.row(id), line.state != .skipped else { continue }
      row.attempt = TaskRow.Attempt(number: line.attempt, startedAt: 0)
      row.attempt?.endedAt = 0
      row.attempt?.earlierDuration = line.seconds
      row.attempt?.isInherited = line.state == .done && attemptOfJob < firstOwnAttempt
      state.tasks.put(row)
    }
  }
}
