import Client
import Model
import Records
import Storage
import System
import Wire

/// Keeps a resumed job from skipping a row whose image has changed since.
///
/// The job's own `run` sees only what is there before its script starts. So each row's `run` notes the images
/// that it has read. They are compared when the script asks for a row or starts one, and so after it has
/// mounted or fetched them. If one has changed, the finished rows fail as an interrupted one does. What
/// changes after it was seen in the same attempt is the job's own work.
struct RowImages {
  private let address: ListenerAddress
  private let file: ImagesFile
  private var noted: ImagesFile.Contents
  private let job: RecordedJob
  private let attempt: Int
  private let survey: ImageSurvey

  /// Returns nil unless a record is kept at `address`, and has a job under way.
  init?(at address: ListenerAddress) {
    guard let (sign, start) = RecordSign.find(at: address),
      let file = ImagesFile(beside: sign.record),
      let job = try? RecordedJob.last(in: sign.record)
    else { return nil }
    self.address = address
    self.file = file
    self.job = job
    attempt = sign.attempt
    noted = file.read()
    survey = ImageSurvey(inAttempt: attempt, startedAt: start)
  }

  /// The images that have been seen in this attempt.
  var seen: [ImageNote] { job.rowIDs.flatMap { noted[$0] }.filter { $0.attempt == attempt } }

  /// Call this when a script asks whether it may skip a row. Returns whether the row has failed instead.
  mutating func failIfOutdated(_ row: String) -> Bool {
    noteOwnChanges()
    guard job.rows(from: row, finishedBefore: attempt).first == row,
      let image = changedImages(of: row).first ?? swappedImage(below: row)
    else { return false }
    failRows(from: row, for: image)
    return true
  }

  /// Call this when a row starts. It fails the rows above that have read another release from where this one
  /// reads. If this one reads nothing from there, the job goes on with the release that it began with.
  mutating func failRowsThatWouldMix(with row: String, running command: ImageSurvey.Command) {
    noteOwnChanges()
    let changes = (job.rowIDs.prefix { $0 != row } + [row]).flatMap { earlier in
      changedImages(of: earlier).map { (row: earlier, image: $0) }
    }
    guard !changes.isEmpty else { return }
    let folders = survey.notes(ofCommand: command, startedAt: .infinity).map {
      Path.folder(of: $0.path)
    }
    if let change = changes.first(where: { folders.contains(Path.folder(of: $0.image)) }) {
      failRows(from: change.row, for: change.image)
    }
  }

  /// Call this before the row's success is reported.
  mutating func note(_ row: String, hasRun command: ImageSurvey.Command, since start: Seconds) {
    noteOwnChanges()
    replaceNotes(of: row, with: survey.notes(ofCommand: command, startedAt: start))
  }

  /// Forgets the images that the job has changed itself.
  mutating func noteOwnChanges() {
    for row in job.rowIDs {
      let kept = noted[row].compactMap { note -> ImageNote? in
        guard note.attempt == attempt else { return note }
        switch survey.compare(note) {
        case .same(let now): return now
        case .outOfSight: return note
        case .removed, .swapped, .rewritten: return nil
        }
      }
      replaceNotes(of: row, with: kept)
    }
  }

  /// Compares what earlier attempts have noted of a row. What is the same counts as seen in this one.
  private mutating func changedImages(of row: String) -> [String] {
    var changed: [String] = []
    var notes = noted[row]
    for (index, note) in noted[row].enumerated() where note.attempt != attempt {
      switch survey.compare(note) {
      case .same(let now): notes[index] = now
      case .swapped(let path), .rewritten(let path): changed.append(path)
      case .removed, .outOfSight: break
      }
    }
    replaceNotes(of: row, with: notes)
    return changed
  }

  /// A row may have checked another one's image without naming it. The script may yet fetch that one anew, so
  /// only a change from outside counts.
  private func swappedImage(below row: String) -> String? {
    for note in job.rows(from: row, finishedBefore: attempt).dropFirst().flatMap({ noted[$0] })
    where note.attempt != attempt {
      if case .swapped(let path) = survey.compare(note) { return path }
    }
    return nil
  }

  private mutating func replaceNotes(of row: String, with notes: [ImageNote]) {
    guard notes != noted[row] else { return }
    file.write(notes, ofRow: row)
    noted = file.read()
  }

  private func failRows(from first: String, for image: String) {
    let rows = job.rows(from: first, finishedBefore: attempt)
    guard !rows.isEmpty else { return }
    let cause = Path.name(of: image).displayable().abridged() + " has changed"
    warn("finished rows do not count after a change in " + image.displayable())
    let events = rows.flatMap { [Event.selectTask(id: $0), .fail(cause)] }
    _ = try? Delivery(events.map { Message(.event($0)) }, to: address).make(
      waitingUntil: .readPatiently)
    file.noteChange(of: image)
  }
}
