import CSystem
import System

/// Tells when a path may have come to lead to another file, or when its file has been written to.
final class PathWatch {
  /// The inotify events for the watched file or folder itself being deleted or moved.
  private static let departures = UInt32(IN_DELETE_SELF | IN_MOVE_SELF)
  /// The inotify events for a new name in the watched folder.
  private static let arrivals = UInt32(IN_CREATE | IN_MOVED_TO)

  /// The inotify instance, or nil if there is none to be had.
  private var events = FileEvents()
  /// inotify says nothing of a mount on a folder, but this file signals each change of the mounts.
  private let mounts = try? File.open("/proc/self/mountinfo", O_RDONLY)
  private let path: String
  /// The number of the watch on the file itself.
  private var fileWatch: Int32?
  /// Whether the last thing that a writer did was to close the file, or nil if no writer has done
  /// anything yet.
  private(set) var isClosedByWriter: Bool?
  /// How many changes the first writer since `startCounting` has made, or nil if that is unknown.
  private(set) var changeCount: Int?
  private var isCounting = false

  private var isFileWatched: Bool { fileWatch != nil }

  init(_ path: String) { self.path = path }

  func prepare(_ turn: inout Turn) {
    turn.watch(events?.file)
    turn.watch(mounts, for: .change)
  }

  /// Reads the events that are waiting, and returns whether anything may have changed.
  func takeNews(_ turn: Turn) -> Bool {
    let hadEvents = turn.isReady(events?.file) && readEvents()
    return hadEvents || turn.isReady(mounts, for: .change)
  }

  /// Sets the watches up for the path as it is now. Returns whether every change will be reported.
  /// If not, the caller must poll.
  ///
  /// With `followsWrites`, the file's content is watched too. `isNewFile` says that the path leads
  /// to another file than before.
  func renew(followsWrites: Bool, isNewFile: Bool) -> Bool {
    // The kernel's own files change without a write.
    guard let events, !path.starts(withText: "/proc/"), !path.starts(withText: "/sys/") else {
      return false
    }
    if isNewFile {
      if let fileWatch { events.remove(watch: fileWatch) }
      fileWatch = nil
      isClosedByWriter = nil
      stopCounting()
    }
    let isFolderWatched = watchFolders()
    guard followsWrites else { return isFolderWatched && !isDanglingLink }
    let writes = UInt32(IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB)
    fileWatch = addWatch(on: path, for: writes | PathWatch.departures)
    return isFolderWatched && isFileWatched
  }

  /// Whether the path is a link to a file that is not there yet. That file's arrival would be
  /// missed, because its folder is not the one that is watched.
  private var isDanglingLink: Bool { !Path.exists(path) && PathWatch.isLink(path) }

  /// Watches the folders on the way to the path. Returns whether the nearest existing one is
  /// watched.
  private func watchFolders() -> Bool {
    // A folder that is missing will arrive in the nearest one above it.
    guard let nearest = Path.folders(above: path).first(where: Path.exists) else { return false }
    // The kernel merges equal events in a row, which would spoil the count of changes. If the
    // folder reports each change too, its events come between the file's and keep them apart.
    let separators = isCounting ? UInt32(IN_MODIFY) : 0
    let watch = addWatch(on: nearest, for: PathWatch.arrivals | PathWatch.departures | separators)
    // Any folder on the way may be moved, and any link may be replaced.
    let resolved = Path.resolved(nearest) ?? nearest
    for folder in Path.folders(above: path) + Path.folders(above: resolved) {
      _ = addWatch(on: folder, for: PathWatch.departures | UInt32(IN_MASK_ADD))
      guard PathWatch.isLink(folder) else { continue }
      _ = addWatch(on: Path.folder(of: folder), for: PathWatch.arrivals | UInt32(IN_MASK_ADD))
    }
    return watch != nil
  }

  /// Returns the number of the watch, or nil after an error.
  private func addWatch(on path: String, for mask: UInt32) -> Int32? {
    events?.watch(path, for: mask)
  }

  private static func isLink(_ path: String) -> Bool {
    FileStatus(path: path, followsLinks: false)?.kind == .link
  }

  /// Starts `changeCount` at 0, or sets it to nil if this file's changes cannot be counted.
  func startCounting() {
    isCounting = isFileWatched && !PathWatch.isLink(path)
    changeCount = nil
    guard isCounting else { return }
    let isFolderWatched = watchFolders()
    if isFolderWatched { changeCount = 0 }
  }

  func stopCounting() {
    isCounting = false
    changeCount = nil
  }

  /// Reads the waiting inotify events, and returns whether there were any.
  func readEvents() -> Bool {
    let waiting = events?.read() ?? []
    for event in waiting where event.watch == fileWatch { note(mask: event.mask) }
    return !waiting.isEmpty
  }

  private func note(mask: UInt32) {
    if mask & UInt32(IN_MODIFY) != 0 {
      isClosedByWriter = false
      if isCounting { changeCount = changeCount.map { $0 + 1 } }
    }
    if mask & UInt32(IN_CLOSE_WRITE) != 0 {
      isClosedByWriter = true
      // The count ends with the first writer that has changed anything.
      if changeCount != 0 { isCounting = false }
    }
  }
}
