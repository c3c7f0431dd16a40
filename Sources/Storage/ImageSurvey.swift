import CSystem
import Model
import System

/// Takes the notes of the images that a row has read, and compares those with the files as they are now.
package struct ImageSurvey {
  package enum Finding {
    /// The note is that of the file as it is now.
    case same(ImageNote)
    /// It has gone, and no other image has come in its place.
    case removed
    /// Its medium is not mounted.
    case outOfSight
    /// Another image has come in its place since the last attempt.
    case swapped(path: String)
    /// The job has fetched or made another one in this attempt.
    case rewritten(path: String)
  }

  /// What may be an image of a row.
  package struct Command {
    fileprivate let lines: [[String]]
    fileprivate let stdin = OpenFile(process: getpid(), descriptor: STDIN_FILENO)?.path

    /// Call this before the command starts, since that takes stdin with it.
    package init(_ words: [String], followsPipe: Bool) {
      lines = [words] + (followsPipe ? Pipeline.commandsBeforeThisProcess() : [])
    }
  }

  /// The samples lie evenly between a file's first and last byte. Many formats have a checksum or an ID there.
  private static let sampleCount: Int64 = 32
  private static let sampleSize = 4096
  /// Two files of the same time must count as such, although the clocks are read at other moments for each.
  private static let toleranceOfClocks: Seconds = 0.0005

  private let mounts = MountTable.read()
  private let attempt: Int
  private let startOfAttempt: Seconds

  package init(inAttempt attempt: Int, startedAt start: Seconds) {
    self.attempt = attempt
    startOfAttempt = start
  }

  /// The images that a command names, apart from those that it may have written since its `start`.
  package func notes(ofCommand command: Command, startedAt start: Seconds) -> [ImageNote] {
    let named = command.lines.flatMap { CommandInputs($0, title: "").findings.images }.map {
      $0.path
    }
    return (named + [command.stdin].compactMap { $0 })
      .filter { mayBringRelease($0) && !isWritten($0, since: start) }.compactMap(note(of:))
  }

  /// On a stick or a read-only medium, any file may be an image. The system's own change with the update.
  private func mayBringRelease(_ path: String) -> Bool {
    guard !Fingerprints.isOfSystem(path) && !Fingerprints.isAmongLogs(path) else { return false }
    if Fingerprints.isImage(path) || Fingerprints.isKernel(path) { return true }
    guard let mount = mounts.mount(holding: path), mount.point != "/" else { return false }
    return mount.isReadOnly || ["vfat", "exfat", "ntfs3"].contains(mount.type)
  }

  /// The marks of the files that a script could take in the place of an image.
  package func neighbours(of note: ImageNote) -> [String] {
    Neighbour.all(of: note.path, mounts).map { $0.mark }
  }

  /// The marks of those that the job has made in this attempt.
  package func ownNeighbours(of note: ImageNote, besideKnown known: [String]) -> [String] {
    Neighbour.all(of: note.path, mounts)
      .filter { !known.contains($0.mark) && isWritten($0.path, since: startOfAttempt) }.map {
        $0.mark
      }
  }

  /// Whether an image that was seen in this attempt has been written to or removed since. A medium that has been
  /// unmounted or pulled out shows neither. This is asked very often, so it reads no file.
  package func hasJobChanged(_ note: ImageNote) -> Bool {
    let mount = mounts.mount(holding: note.path)
    guard mount?.point ?? "/" == note.medium, mount?.isReadOnly != true else { return false }
    guard let status = FileStatus(path: note.path) else {
      return !Path.names(in: Path.folder(of: note.path)).isEmpty
    }
    return status.sizeAndTime != note.sizeAndTime
  }

  /// Compares the note of an earlier attempt with what is there now. `known` are the marks of old neighbours.
  package func compare(_ earlier: ImageNote, besideKnown known: [String]) -> Finding {
    func newcomers(around path: String) -> [Neighbour] {
      Neighbour.all(of: path, mounts).filter { !known.contains($0.mark) }
    }
    let atOldPlace = newcomers(around: earlier.path)
    let moved = atOldPlace.first { $0.kind == .moved }?.path
    let path = moved ?? earlier.path
    let now = note(of: path)
    // What the job has fetched in this attempt under another name is its next part.
    let rival = (moved.map(newcomers) ?? atOldPlace).first { other in
      let isInstead =
        now == nil && other.kind == .sameEnding && !isWritten(other.path, since: startOfAttempt)
      return (isInstead || other.kind == .otherVersion)
        && note(of: other.path)?.samples != earlier.samples
    }
    if let rival { return change(in: rival.path) }
    guard let now else {
      return mounts.mount(holding: path)?.point == earlier.medium ? .removed : .outOfSight
    }
    guard now.samples == earlier.samples else { return change(in: path) }
    // A large file may differ between the samples. But a job may well fetch the same one at each boot.
    let isKnown =
      now.sizeAndTime == earlier.sizeAndTime || mounts.openFile(path)?.isSmall == true
      || isWritten(path, since: startOfAttempt)
    return isKnown ? .same(now) : .swapped(path: path)
  }

  private func change(in path: String) -> Finding {
    guard isWritten(path, since: startOfAttempt) else { return .swapped(path: path) }
    // An archive or a small file that the job makes at each start is a backup, a key or the like.
    let parts = Path.name(of: path).asciiLowercased.fields(separatedBy: ".").suffix(2)
    let isArchive = parts.contains(where: ["tar", "tgz", "zip", "7z"].contains)
    return isArchive || mounts.openFile(path)?.isSmall != false ? .removed : .rewritten(path: path)
  }

  /// Returns nil for a file that is missing or empty.
  private func note(of path: String) -> ImageNote? {
    guard let file = mounts.openFile(path), let status = file.status, status.size > 0 else {
      return nil
    }
    return ImageNote(
      path: path, medium: mounts.mount(holding: path)?.point ?? "/",
      samples: file.isSmall ? file.stamp : ImageSurvey.samples(of: file, size: status.size),
      sizeAndTime: status.sizeAndTime,
      attempt: attempt)
  }

  private static func samples(of file: File, size: Int64) -> String {
    let last = max(0, size - Int64(sampleSize))
    let offsets = (0..<sampleCount).map { last / sampleCount * $0 } + [last]
    return checksum(
      of: Array(String(size).utf8) + offsets.flatMap { file.bytes(at: $0, atMost: sampleSize) })
  }

  /// A device with no clock finds files from the future, which it has not written.
  private func isWritten(_ path: String, since time: Seconds) -> Bool {
    guard let age = mounts.openFile(path)?.status?.sinceChange else { return false }
    return age >= 0 && monotonicTime() - age >= time - ImageSurvey.toleranceOfClocks
  }
}
