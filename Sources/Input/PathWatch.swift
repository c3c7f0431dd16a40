import CSystem
import System

/// Tells when a path may lead to another file, or the file has been written to.
final class PathWatch {
  private static let ends = UInt32(IN_DELETE_SELF | IN_MOVE_SELF)
  private static let arrivals = UInt32(IN_CREATE | IN_MOVED_TO)

  private let events: File?
  /// inotify says nothing of a mount on a folder. This file does.
  private let mounts = try? File.open("/proc/self/mountinfo", O_RDONLY)
  private let path: String
  private var fileWatch: Int32 = -1
  private var buffer = [UInt8](roomFor: 4096)
  /// Whether the last thing that a writer did was close the file; nil before any did anything.
  private(set) var isClosedByWriter: Bool?
  /// The changes that the first writer since `countChanges` has made; nil where that is unknown.
  private(set) var changes: Int?
  private var isCounting = false

  init(_ path: String) {
    self.path = path
    let descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))
    events = descriptor < 0 ? nil : File(owning: descriptor)
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(events)
    turn.watch(mounts, for: .change)
  }

  func hasNews(_ turn: Turn) -> Bool {
    (turn.isReady(events) && readEvents()) || turn.isReady(mounts, for: .change)
  }

  /// Whether every change will now be told of.
  func renew(followsWrites: Bool, isNewFile: Bool) -> Bool {
    // The kernel's own files change without a write.
    guard let events, !path.starts(withText: "/proc/"), !path.starts(withText: "/sys/") else {
      return false
    }
    if isNewFile {
      if fileWatch >= 0 { inotify_rm_watch(events.descriptor, fileWatch) }
      fileWatch = -1
      isClosedByWriter = nil
      stopCounting()
    }
    let hasFolder = watchFolders()
    // A link to a file that is not there yet: that file's folder is not the one we watch.
    guard followsWrites else { return hasFolder && (Path.exists(path) || !PathWatch.isLink(path)) }
    fileWatch = add(path, UInt32(IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB) | PathWatch.ends)
    return hasFolder && fileWatch >= 0
  }

  /// Returns whether the nearest one is watched.
  private func watchFolders() -> Bool {
    // A folder that is missing will arrive in the nearest one above it.
    guard let nearest = Path.folders(above: path).first(where: Path.exists) else { return false }
    // The kernel merges equal events in a row. Those from the folder keep the file's apart.
    let separators = isCounting ? UInt32(IN_MODIFY) : 0
    let isWatched = add(nearest, PathWatch.arrivals | PathWatch.ends | separators) >= 0
    // Any folder on the way may be moved, and any link replaced.
    let resolved = Path.resolved(nearest) ?? nearest
    for folder in Path.folders(above: path) + Path.folders(above: resolved) {
      _ = add(folder, PathWatch.ends | UInt32(IN_MASK_ADD))
      guard PathWatch.isLink(folder) else { continue }
      _ = add(Path.folder(of: folder), PathWatch.arrivals | UInt32(IN_MASK_ADD))
    }
    return isWatched
  }

  private func add(_ path: String, _ mask: UInt32) -> Int32 {
    events.map { inotify_add_watch($0.descriptor, path, mask) } ?? -1
  }

  private static func isLink(_ path: String) -> Bool {
    FileStatus(path: path, followsLinks: false)?.kind == .link
  }

  /// Starts `changes` at 0.
  func countChanges() {
    isCounting = fileWatch >= 0 && !PathWatch.isLink(path)
    changes = isCounting && watchFolders() ? 0 : nil
  }

  func stopCounting() {
    isCounting = false
    changes = nil
  }

  /// Whether there were any.
  func readEvents() -> Bool {
    guard case .bytes(let count) = events?.read(into: &buffer) else { return false }
    let headSize = MemoryLayout<inotify_event>.size
    var offset = 0
    while offset + headSize <= count {
      let event = buffer.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
      }
      if event.wd == fileWatch { note(mask: event.mask) }
      offset += headSize + Int(event.len)
    }
    return true
  }

  private func note(mask: UInt32) {
    if mask & UInt32(IN_MODIFY) != 0 {
      isClosedByWriter = false
      if isCounting { changes = changes.map { $0 + 1 } }
    }
    if mask & UInt32(IN_CLOSE_WRITE) != 0 {
      isClosedByWriter = true
      if changes != 0 { isCounting = false }
    }
  }
}
