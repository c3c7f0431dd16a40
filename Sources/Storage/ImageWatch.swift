import CSystem
import Model
import System

/// Notices when a job writes one of its images itself, as a download or a backup does. A change in that
/// image then no longer means that it is another job's. This keeps no file system busy.
package final class ImageWatch: Watcher {
  private struct Watched {
    let image: Fingerprints.Image
    let file: Int32?
    let folder: Int32?
  }

  /// A listener may not have stored the job's inputs yet, so each finding is told again after this time.
  private static let repeatDelay: Seconds = 2
  /// Another program may keep making files in an image's folder.
  private static let mostLastReads = 256

  /// Only the first write is reported, so that a long one costs nothing.
  private static var ofFile: UInt32 { UInt32(IN_MODIFY) | IN_ONESHOT }
  private static var ofArrival: UInt32 { UInt32(IN_CREATE | IN_MOVED_TO) }
  private static var ofFolder: UInt32 { ofArrival | UInt32(IN_DELETE | IN_MOVED_FROM | IN_ATTRIB) }

  private var events: FileEvents?
  private var watched: [Watched] = []
  private var found = JobInputs()
  private var repeatsAt = Seconds.infinity
  private let tell: (JobInputs) -> Void

  /// `tell` gets what must be added to the job's inputs.
  package convenience init?(_ inputs: CommandInputs.Findings, tell: @escaping (JobInputs) -> Void) {
    self.init(images: inputs.images, tell: tell)
  }

  package convenience init?(_ notes: [ImageNote], changed: @escaping () -> Void) {
    self.init(images: notes.map { Fingerprints.Image(name: $0.path, path: $0.path) }) { _ in
      changed()
    }
  }

  private init?(images: [Fingerprints.Image], tell: @escaping (JobInputs) -> Void) {
    guard !images.isEmpty, let events = FileEvents() else { return nil }
    self.events = events
    self.tell = tell
    watched = images.map { image in
      Watched(
        image: image, file: events.watch(image.path, for: ImageWatch.ofFile),
        folder: events.watch(Path.folder(of: image.path), for: ImageWatch.ofFolder))
    }
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(events?.file)
    turn.wake(at: repeatsAt)
  }

  package func handle(_ turn: Turn) {
    if turn.isReady(events?.file) { readEvents() }
    if turn.now >= repeatsAt { repeatFindings() }
  }

  /// Call this when the command has ended. Whatever changes an image later is not the job.
  package func end() {
    for _ in 0..<ImageWatch.mostLastReads where events?.file.wait(for: .reading, atMost: 0) == true
    {
      readEvents()
    }
    if repeatsAt.isFinite { repeatFindings() }
    events = nil
  }

  private func readEvents() {
    let batch = events?.read() ?? []
    let before = found
    for event in batch {
      for each in watched { note(event, for: each) }
    }
    if found != before {
      tell(found)
      repeatsAt = monotonicTime() + ImageWatch.repeatDelay
    }
  }

  private func note(_ event: FileEvents.Event, for watched: Watched) {
    let image = watched.image
    if event.watch == watched.file && event.mask & UInt32(IN_MODIFY) != 0 {
      Fingerprints.allowAnyContent(of: image, in: &found)
    }
    guard event.watch == watched.folder else { return }
    let isOwnName = event.name == Path.name(of: image.path)
    if event.mask & UInt32(IN_ATTRIB) != 0 {
      if isOwnName { Fingerprints.allowAnyTime(of: image, in: &found) }
      return
    }
    if Fingerprints.isImage(event.name) { Fingerprints.allowOtherImages(beside: image, in: &found) }
    if isOwnName && event.mask & ImageWatch.ofArrival != 0 {
      Fingerprints.allowAnyContent(of: image, in: &found)
    }
  }

  private func repeatFindings() {
    repeatsAt = .infinity
    tell(found)
  }
}
