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
  /// So many images of the rows below are looked at for a row that has none.
  private static let mostImagesBelow = 8

  private let address: ListenerAddress
  private let sign: RecordSign
  private var file: ImagesFile
  private let survey: ImageSurvey

  /// Returns nil unless a record is kept at `address`.
  init?(at address: ListenerAddress) {
    guard let (sign, start) = RecordSign.find(at: address),
      let file = ImagesFile(beside: sign.record)
    else { return nil }
    self.address = address
    self.sign = sign
    self.file = file
    survey = ImageSurvey(inAttempt: sign.attempt, startedAt: start)
  }

  /// The images that have been seen in this attempt.
  var seen: [ImageNote] { file.rows.values.joined().filter(isSeen) }

  /// Call this when a script asks whether it may skip a row. Returns whether the row has failed instead.
  mutating func failIfOutdated(_ row: String) -> Bool {
    noteOwnChanges()
    let rows = jobToCheck?.rows(from: row, finishedBefore: sign.attempt) ?? []
    guard rows.first == row else { return false }
    var changed = changedImages(of: row, countingRewritten: true)
    if file[row].isEmpty {
      // It may have checked another row's image without naming it. The script may yet fetch that one anew.
      let below = rows.flatMap { file[$0] }.filter { !isSeen($0) }
      changed = below.prefix(RowImages.mostImagesBelow).compactMap(swappedImage)
    }
    guard let image = changed.first else { return false }
    fail(rows, for: image)
    return true
  }

  /// Call this when a row starts. It fails the rows above that have read another release from where this one
  /// reads. If this one reads nothing from there, the job goes on with the release that it began with.
  mutating func failRowsThatWouldMix(with row: String, running command: ImageSurvey.Command) {
    noteOwnChanges()
    guard let job = jobToCheck else { return }
    // The script may have fetched this row's image to where it had that of a row above.
    let changes = (job.rowIDs.prefix { $0 != row } + [row]).flatMap { earlier in
      changedImages(of: earlier, countingRewritten: earlier == row).map {
        (row: earlier, image: $0)
      }
    }
    guard !changes.isEmpty else { return }
    let folders = survey.notes(ofCommand: command, startedAt: .infinity).map {
      Path.folder(of: $0.path)
    }
    if let change = changes.first(where: { folders.contains(Path.folder(of: $0.image)) }) {
      fail(job.rows(from: change.row, finishedBefore: sign.attempt), for: change.image)
    }
  }

  /// Call this before the row's success is reported.
  mutating func note(_ row: String, hasRun command: ImageSurvey.Command, since start: Seconds) {
    let notes = survey.notes(ofCommand: command, startedAt: start)
    file.add(neighbours: notes.flatMap(survey.neighbours))
    file.replaceNotes(of: row, with: notes)
  }

  /// Forgets the images that the job has changed itself, and notes those that it has put beside them.
  mutating func noteOwnChanges() {
    var folders: [String] = []
    for note in seen where !folders.contains(Path.folder(of: note.path)) {
      folders.append(Path.folder(of: note.path))
      file.add(neighbours: survey.ownNeighbours(of: note, besideKnown: file.neighbours))
    }
    for row in file.rows.keys {
      file.replaceNotes(
        of: row, with: file[row].filter { !isSeen($0) || !survey.hasJobChanged($0) })
    }
  }

  private func isSeen(_ note: ImageNote) -> Bool { note.attempt == sign.attempt }

  /// This is nil if no note of an earlier attempt is left to compare.
  private var jobToCheck: RecordedJob? {
    file.rows.values.joined().allSatisfy(isSeen) ? nil : try? RecordedJob.last(in: sign.record)
  }

  /// Compares what earlier attempts have noted of a row. What is the same counts as seen in this one.
  private mutating func changedImages(of row: String, countingRewritten: Bool) -> [String] {
    var changed: [String] = []
    let notes = file[row].compactMap { note -> ImageNote? in
      guard !isSeen(note) else { return note }
      switch survey.compare(note, besideKnown: file.neighbours) {
      case .same(let now): return now
      case .removed: return nil
      case .swapped(let path): changed.append(path)
      case .rewritten(let path):
        guard countingRewritten else { return nil }
        changed.append(path)
      case .outOfSight: break
      }
      return note
    }
    file.replaceNotes(of: row, with: notes)
    return changed
  }

  private func swappedImage(_ note: ImageNote) -> String? {
    guard case .swapped(let path) = survey.compare(note, besideKnown: file.neighbours) else {
      return nil
    }
    return path
  }

  private func fail(_ rows: [String], for image: String) {
    guard !rows.isEmpty else { return }
    let cause = Path.name(of: image).displayable().abridged() + " has changed"
    warn("finished rows do not count after a change in " + image.displayable())
    let events = rows.flatMap { [Event.selectTask(id: $0), .fail(cause)] }
    _ = try? Delivery(events.map { Message(.event($0)) }, to: address).make(
      waitingUntil: .readPatiently)
    file.noteChange(of: image)
  }
}
