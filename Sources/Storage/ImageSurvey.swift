import CSystem
import Model
import System

/// Takes the notes of the images that a row has read, and compares those with the files as they are now.
package struct ImageSurvey {
  package enum Finding {
    /// The note is that of the file as it is now.
    case same(ImageNote)
    /// It has gone, and no other has come in its place.
    case removed
    /// Its medium is not mounted.
    case outOfSight
    case changed(path: String)
  }

  package struct Command {
    fileprivate let words: [String]
    fileprivate let stdin = OpenFile(process: getpid(), descriptor: STDIN_FILENO)?.path

    /// Call this before the command starts, since that takes stdin with it.
    package init(_ words: [String]) { self.words = words }
  }

  /// The samples lie evenly between a file's first and last byte. Many formats have a checksum or an ID there.
  private static let sampleCount: Int64 = 32
  private static let sampleSize = 4096
  private static let mostNeighbours = 256

  private let mounts = MountTable.read()
  private let attempt: Int
  private let ageOfAttempt: Seconds

  package init(inAttempt attempt: Int, ofAge age: Seconds) {
    self.attempt = attempt
    ageOfAttempt = age
  }

  /// The images that a command names, apart from those that it may have written in the last `duration`.
  package func notes(ofCommand command: Command, thatTook duration: Seconds) -> [ImageNote] {
    let named = CommandInputs(command.words, title: "").findings.images.map { $0.path }
    return (named + [command.stdin].compactMap { $0 })
      .filter { mayBringRelease($0) && !isWritten($0, within: duration) }.compactMap(note(of:))
  }

  /// On a stick or a read-only medium, any file may be an image. The system's own change with the update.
  private func mayBringRelease(_ path: String) -> Bool {
    guard !Fingerprints.isOfSystem(path) else { return false }
    if Fingerprints.isImage(path) || Fingerprints.isKernel(path) { return true }
    guard let mount = mounts.mount(holding: path), mount.point != "/" else { return false }
    return mount.isReadOnly || ["vfat", "exfat", "ntfs3"].contains(mount.type)
  }

  package func compare(_ earlier: ImageNote) -> Finding {
    let path = place(of: earlier)
    let folder = Path.folder(of: path)
    let name = Path.name(of: path)
    let newcomers = images(in: folder).filter { !earlier.neighbours.contains(ImageSurvey.mark($0)) }
    if let other = newcomers.first(where: { ImageSurvey.isOtherVersion($0, of: name) }) {
      return .changed(path: folder + "/" + other)
    }
    guard let file = mounts.openFile(path), file.status?.size != 0 else {
      // What the job has fetched in this attempt is its next part.
      let substitute = newcomers.first { other in
        other.fields(separatedBy: ".").last == name.fields(separatedBy: ".").last
          && !isWritten(folder + "/" + other, within: ageOfAttempt)
      }
      if let substitute { return .changed(path: folder + "/" + substitute) }
      return mounts.mount(holding: path)?.point == earlier.medium ? .removed : .outOfSight
    }
    let hasSameTime = file.status?.sizeAndTime == earlier.sizeAndTime
    // Within one attempt, every write shows in the time.
    if hasSameTime && earlier.attempt == attempt { return .same(earlier) }
    guard let now = note(of: path), now.samples == earlier.samples else {
      return .changed(path: path)
    }
    // A large file may differ between the samples. But a job may well fetch the same one at each boot.
    let isKnown = hasSameTime || file.isSmall || isWritten(path, within: ageOfAttempt)
    return isKnown ? .same(now) : .changed(path: path)
  }

  /// A medium may be mounted under another name each time, as with `mktemp -d` or by its label.
  private func place(of note: ImageNote) -> String {
    let parent = Path.folder(of: note.medium)
    guard parent != "/", mounts.mount(holding: note.path)?.point != note.medium,
      let rest = note.path.removing(prefix: note.medium)
    else { return note.path }
    let others = mounts.mounts.reversed().filter { Path.folder(of: $0.point) == parent }
      .map { $0.point + rest }
    let isOnlyOne = others.count == 1
    return others.first { isOnlyOne || mounts.openFile($0) != nil } ?? note.path
  }

  private func note(of path: String) -> ImageNote? {
    guard let file = mounts.openFile(path), let status = file.status else { return nil }
    return ImageNote(
      path: path, medium: mounts.mount(holding: path)?.point ?? "/",
      samples: file.isSmall ? file.stamp : ImageSurvey.samples(of: file, size: status.size),
      sizeAndTime: status.sizeAndTime,
      neighbours: images(in: Path.folder(of: path)).map(ImageSurvey.mark), attempt: attempt)
  }

  private static func samples(of file: File, size: Int64) -> String {
    let last = max(0, size - Int64(sampleSize))
    let offsets = (0..<sampleCount).map { last / sampleCount * $0 } + [last]
    return checksum(
      of: Array(String(size).utf8) + offsets.flatMap { file.bytes(at: $0, atMost: sampleSize) })
  }

  /// A folder with too many to note is no medium of updates.
  private func images(in folder: String) -> [String] {
    let names = mounts.names(in: folder, matching: "*").filter(Fingerprints.isImage)
    return names.count <= ImageSurvey.mostNeighbours ? names : []
  }

  /// A device with no clock finds files from the future, which it has not written.
  private func isWritten(_ path: String, within time: Seconds) -> Bool {
    guard let age = mounts.openFile(path)?.status?.sinceChange else { return false }
    return age >= 0 && age <= time
  }

  private static func mark(_ name: String) -> String { checksum(of: Array(name.utf8)) }

  /// Whether two names are like `os-2.5.img` and `os-2.4.img`.
  private static func isOtherVersion(_ other: String, of name: String) -> Bool {
    Edition.namesVersion(name)
      && other.fields(separatedBy: "0123456789.") == name.fields(separatedBy: "0123456789.")
  }
}
