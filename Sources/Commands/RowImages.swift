import Client
import Model
import Records
import Storage
import System
import Wire

/// Keeps a resumed job from skipping a row whose image has changed since.
///
/// The job's own `run` sees only what is there before its script starts. So each row's `run` notes the images
/// that it has read. They are compared when the script asks for that row or starts a later one, and so after it
/// has mounted or fetched them. If one has changed, its row fails as an interrupted one does, and so do the
/// rows that have built on it. What changes after it was seen in the same attempt is the job's own work.
struct RowImages {
  private let address: ListenerAddress
  private let file: ImagesFile
  private let noted: ImagesFile.Contents
  private let job: RecordedJob
  private let attempt: Int
  private let survey: ImageSurvey

  /// Returns nil unless a record is kept at `address`, and has a job under way.
  init?(at address: ListenerAddress) {
    guard let (sign, age) = RecordSign.find(at: address),
      let file = ImagesFile(beside: sign.record),
      let job = try? RecordedJob.last(in: sign.record)
    else { return nil }
    attempt = sign.attempt
    self.address = address
    self.file = file
    self.job = job
    noted = file.read()
    survey = ImageSurvey(inAttempt: attempt, ofAge: age)
  }

  /// Call this when a script asks for a row. Returns whether that has failed now.
  func failIfChanged(_ row: String) -> Bool {
    noteOwnChanges()
    return job.rows(from: row, finishedBefore: attempt).first == row && check(row) { _ in true }
  }

  /// Returns the notes of the images that the command must be watched for.
  static func check(
    before row: String, running command: ImageSurvey.Command, at address: ListenerAddress
  )
    -> [ImageNote]
  {
    guard let images = RowImages(at: address) else { return [] }
    images.noteOwnChanges()
    let rows = images.job.rowIDs
    for earlier in rows.prefix(while: { $0 != row }) + [row] {
      // A row that reads nothing from there goes on with the release that the job began with.
      let hasFailed = images.check(earlier) { changed in
        images.survey.notes(ofCommand: command, thatTook: 0).contains {
          Path.folder(of: $0.path) == Path.folder(of: changed)
        }
      }
      if hasFailed { break }
    }
    let noted = images.file.read()
    return rows.flatMap { noted[$0] }.filter { $0.attempt == images.attempt }
  }

  /// Call this before the row's success is reported.
  func note(_ row: String, hasRun command: ImageSurvey.Command, for duration: Seconds) {
    let notes = survey.notes(ofCommand: command, thatTook: duration)
    if notes != noted[row] { file.write(notes, ofRow: row) }
  }

  /// Forgets the images that the job has changed itself.
  func noteOwnChanges() {
    for row in job.rowIDs {
      let kept = noted[row].compactMap { note -> ImageNote? in
        guard note.attempt == attempt else { return note }
        switch survey.compare(note) {
        case .same(let now): return now
        case .outOfSight: return note
        case .removed, .changed: return nil
        }
      }
      if kept != noted[row] { file.write(kept, ofRow: row) }
    }
  }

  /// Compares what earlier attempts have noted of a row. Returns whether an image has changed that `matters`.
  private func check(_ row: String, matters: (String) -> Bool) -> Bool {
    guard noted[row].contains(where: { $0.attempt != attempt }) else { return false }
    var notes = file.read()[row]
    let before = notes
    for (index, note) in before.enumerated() where note.attempt != attempt {
      switch survey.compare(note) {
      case .same(let now): notes[index] = now
      case .changed(let path) where matters(path): return failRows(from: row, for: path)
      case .changed, .removed, .outOfSight: break
      }
    }
    if notes != before { file.write(notes, ofRow: row) }
    return false
  }

  /// Returns false if there was none to fail.
  private func failRows(from first: String, for image: String) -> Bool {
    let rows = job.rows(from: first, finishedBefore: attempt)
    guard !rows.isEmpty else { return false }
    let cause = "The image is now another: " + Path.name(of: image).displayable().abridged()
    warn("finished rows do not count after a change in " + image.displayable())
    let events = rows.flatMap { [Event.selectTask(id: $0), .fail(cause)] }
    _ = try? Delivery(events.map { Message(.event($0)) }, to: address).make(
      waitingUntil: .readPatiently)
    file.noteChange(of: image)
    return true
  }
}
