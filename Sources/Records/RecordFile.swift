import Model
import System

/// The file of `--record`, and where the job in it stands.
package struct RecordFile {
  package var writer: RecordWriter
  private let edition: Edition
  private let inputs: JobInputs
  private var recorder: Recorder

  package init(path: String, group: UInt32?, edition: Edition, inputs: JobInputs) {
    self.inputs = inputs
    writer = RecordWriter(path: path, group: group)
    self.edition = edition
    recorder = Recorder(facts: [], of: edition)
  }

  /// Follows the links in a record's path. Returns nil unless it is a file that can be read back.
  static func readablePath(_ record: String) -> String? {
    guard !Path.isOwnStream(record), let resolved = Path.resolved(record) else { return nil }
    return FileStatus(path: resolved)?.kind == .regular ? resolved : nil
  }

  private var path: String { writer.path }

  package var notes: RecordNotes {
    var notes = recorder.notes
    notes.path = path
    notes.unwritten = writer.unwritten
    return notes
  }

  /// Goes on where a predecessor has stopped. Returns false if that kept another file.
  package mutating func takeOver(from notes: RecordNotes, showing tasks: Checklist) -> Bool {
    guard notes.path == path else { return false }
    recorder = Recorder(from: notes, showing: tasks, as: edition)
    writer.unwritten = notes.unwritten
    return true
  }

  /// `facts` are the `@info` rows that have been set for the job that comes.
  package mutating func begin(with facts: [InfoRow]) {
    recorder = Recorder(facts: facts, of: edition)
  }

  /// Returns the job that the file ends in, unless that is over. Later lines then belong to it.
  package mutating func continueLastJob(at now: Seconds) -> RecordedJob? {
    do {
      guard let job = try RecordedJob.last(in: path) else { return nil }
      recorder = Recorder(continuing: job, as: edition, at: now)
      return job
    } catch {
      writer.warnings.add(error.message)
      return nil
    }
  }

  /// Adds this job's inputs to those of the last one, and returns them all. Throws if they show that to be
  /// another job, or if they might.
  package mutating func takeOverInputs(from job: RecordedJob) throws(Failure) -> JobInputs {
    var earlier = JobInputs()
    do {
      earlier = try InputsFile(beside: path)?.read() ?? JobInputs()
    } catch {
      if inputs.hasWords { throw error }
      writer.warnings.add(error.message)
    }
    guard !earlier.areReplaced(by: inputs) else {
      throw Failure("the record's last job has other arguments or another image")
    }
    let all = earlier.continued(by: inputs, inAttempt: min(job.attempt, .max - 1) + 1)
    if all != earlier { writer.add(inputs: all) }
    return all
  }

  /// Returns when the lines for these milestones are on storage.
  package mutating func add(_ milestones: [Board.Milestone], title: String, at now: Seconds) {
    let lines = recorder.lines(of: milestones, title: title, at: now)
    for line in lines {
      writer.add(line)
      // So a power cut never leaves a job's rows beside the inputs of another.
      if line.beginsJob { writer.add(inputs: inputs) }
      if line.endsJob { writer.add(inputs: JobInputs()) }
    }
    guard !lines.isEmpty else { return }
    writer.flush()
    if lines.contains(where: { $0.beginsJob || $0.endsJob }) { ImagesFile.remove(beside: path) }
  }
}
