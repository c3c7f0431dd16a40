import CSystem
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

  /// The search for the last job starts with so many bytes, and gives up beyond the second number.
  private static let tailSizes = (first: 16 << 10, last: 64 << 20)

  /// The last line of each row, in the order of the checklist.
  private(set) var rows: [RecordLine] = []
  /// For each of those, the job's attempt in which the row got that state.
  private var attemptsOfRows: [Int] = []
  package private(set) var info: [InfoRow] = []
  private(set) var attempt = 1
  private var title = ""
  package private(set) var edition = Edition()

  /// Returns the job that a record ends in, unless that is over.
  package static func last(in path: String) throws(Failure) -> RecordedJob? {
    guard let status = FileStatus(path: path), status.kind == .regular, status.size > 0 else {
      return nil
    }
    var size = tailSizes.first
    do throws(Errno) {
      // A job whose end could never be written would be resumed for ever. A disk may become writable.
      guard access(path, W_OK) == 0 || Errno.last.code == EROFS else { throw Errno.last }
      let file = try File.open(path, O_RDONLY | O_NONBLOCK)
      while size <= tailSizes.last {
        let start = max(0, status.size - Int64(size))
        var tail = [UInt8](roomFor: Int(status.size - start))
        guard case .bytes(let count) = try file.readOrThrow(into: &tail, at: start) else { break }
        switch search(Array(tail[..<count])) {
        case .nothingToResume: return nil
        case .found(let job): return job
        case .needsMore: size = start == 0 ? .max : 4 * size
        }
      }
    } catch {
      throw Failure("cannot resume from \(path)", error)
    }
    throw Failure(
      "\(path) does not end in a job of version \(RecordLine.version), so none is resumed")
  }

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

  var finishedRows: [String] { rows.filter { $0.state == .done }.compactMap { $0.task } }

  package var rowIDs: [String] { rows.compactMap { $0.task } }

  /// The rows from `first` on that were finished before this attempt of the job.
  package func rows(from first: String, finishedBefore attempt: Int) -> [String] {
    zip(rows, attemptsOfRows).drop { $0.0.task != first }
      .filter { $0.state == .done && $1 < attempt }.compactMap { $0.0.task }
  }

  func hasRow(_ state: RecordLine.State) -> Bool { rows.contains { $0.state == state } }

  func hasFinishedRow(sinceAttempt first: Int) -> Bool {
    zip(rows, attemptsOfRows).contains { $0.state == .done && $1 >= first }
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
