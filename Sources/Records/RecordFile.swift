import CSystem
import Model
import System

/// The file of `--record`. It is open only while a line is written, so it keeps no file system busy.
package struct RecordFile {
  /// The search for the last job starts with so many bytes, and gives up beyond the second number.
  private static let tailSizes = (first: 16 << 10, last: 64 << 20)
  /// So many bytes wait for a disk that is full or not there yet.
  private static let mostUnwritten = 1 << 20

  private let path: String
  private let group: UInt32?
  private let edition: Edition
  private var recorder: Recorder
  private var unwritten: [UInt8] = []
  package var warnings = Warnings()

  package init(path: String, group: UInt32?, edition: Edition) {
    self.edition = edition
    recorder = Recorder(facts: [], of: edition)
    self.path = path
    self.group = group
  }

  package var notes: RecordNotes {
    var notes = recorder.notes
    notes.path = path
    notes.unwritten = unwritten
    return notes
  }

  /// Goes on where a predecessor has stopped. Returns false if that kept another file.
  package mutating func takeOver(from notes: RecordNotes, showing tasks: Checklist) -> Bool {
    guard notes.path == path else { return false }
    recorder = Recorder(from: notes, showing: tasks, as: edition)
    unwritten = notes.unwritten
    return true
  }

  /// `facts` are the `@info` rows that have been set for the job that comes.
  package mutating func begin(with facts: [InfoRow]) {
    recorder = Recorder(facts: facts, of: edition)
  }

  /// Returns the job that the file ends in, unless that is over. Later lines then belong to it.
  package mutating func continueLastJob(at now: Seconds) -> RecordedJob? {
    guard let status = FileStatus(path: path), status.kind == .regular, status.size > 0 else {
      return nil
    }
    var size = RecordFile.tailSizes.first
    do throws(Errno) {
      // A job whose end could never be written would be resumed for ever. A disk may become writable.
      guard access(path, W_OK) == 0 || Errno.last.code == EROFS else { throw Errno.last }
      let file = try File.open(path, O_RDONLY | O_NONBLOCK)
      while size <= RecordFile.tailSizes.last {
        let start = max(0, status.size - Int64(size))
        var tail = [UInt8](roomFor: Int(status.size - start))
        guard case .bytes(let count) = try file.readOrThrow(into: &tail, at: start) else { break }
        switch RecordedJob.search(Array(tail[..<count])) {
        case .nothingToResume: return nil
        case .found(let job):
          recorder = Recorder(continuing: job, as: edition, at: now)
          return job
        case .needsMore: size = start == 0 ? .max : 4 * size
        }
      }
      warnings.add(
        "\(path) does not end in a job of version \(RecordLine.version), so none is resumed")
    } catch {
      warnings.add(Failure("cannot resume from \(path)", error).message)
    }
    return nil
  }

  /// Returns when the lines for these milestones are on storage.
  package mutating func add(_ milestones: [Board.Milestone], title: String, at now: Seconds) {
    let lines = recorder.lines(of: milestones, title: title, at: now)
    guard !lines.isEmpty else { return }
    let time = timeOfDay()
    if unwritten.count < RecordFile.mostUnwritten {
      for line in lines { unwritten += line.json(time: time).utf8 }
    }
    flush()
  }

  /// Tries to store the lines that wait.
  package mutating func flush() {
    guard !unwritten.isEmpty else { return }
    do {
      try store()
    } catch {
      warnings.add(Failure("cannot write the record \(path)", error).message)
    }
  }

  private static func startsAsRecord(_ file: File) -> Bool {
    var start = [UInt8](repeating: 0, count: 64)
    _ = file.read(into: &start, at: 0)
    // A power cut can leave zeros, and an editor a byte-order mark or empty lines.
    let first = start.first { $0 > UInt8(ascii: " ") && $0 < 0x80 }
    return first == nil || first == UInt8(ascii: "{")
  }

  private mutating func store() throws(Errno) {
    let isNew = !Path.exists(path)
    // The lines hold a failed command's stderr, so they are as private as the FIFO.
    let file = try File.open(path, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK, mode: 0o600)
    if isNew, let group, fchown(file.descriptor, .max, group) == 0 {
      fchmod(file.descriptor, 0o660)
    }
    let newline = UInt8(ascii: "\n")
    var last = [newline]
    if file.status?.size ?? 0 > 0 && !RecordFile.startsAsRecord(file) {
      unwritten = []
      return warnings.add("\(path) is not a record, and is left alone")
    }
    if let size = file.status?.size, size > 0 { _ = file.read(into: &last, at: size - 1) }
    if last != [newline] { try file.write(all: [newline]) }

    var done = 0
    // A line that is cut off is written again, whole.
    defer { unwritten.removeFirst(unwritten[..<done].lastIndex(of: newline).map { $0 + 1 } ?? 0) }
    while done < unwritten.count {
      let count = try file.write(some: unwritten[done...])
      guard count > 0 else { throw Errno(EAGAIN) }
      done += count
    }
    // A pipe or a terminal has nothing to store.
    guard fdatasync(file.descriptor) == 0 || Errno.last.code == EINVAL else { throw Errno.last }
    if isNew, let folder = try? File.open(Path.folder(of: path), O_RDONLY) {
      fsync(folder.descriptor)
    }
  }
}
