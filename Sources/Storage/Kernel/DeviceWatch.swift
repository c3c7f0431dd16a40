import CSystem
import System

/// Learns which files in /dev have been opened for writing, however briefly. It cannot tell by whom.
struct DeviceWatch {
  private static let folder = "/dev"

  /// The paths of the block devices and of the plain files.
  private(set) var devices: [String] = []
  private(set) var plainFiles: [String] = []
  /// Whether the kernel has had no room for some events.
  private(set) var hasMissedSome = false
  private var events: FileEvents?
  private var folders: [(watch: Int32, path: String)] = []

  /// Returns nil if the kernel has no inotify, or there is no /dev.
  init?(_ mounts: MountTable) {
    guard let events = FileEvents() else { return nil }
    self.events = events
    let links = Path.names(in: "/dev/disk").map { "disk/" + $0 }
    for name in ["", "mapper", "block", "md", "mtd", "disk"] + links {
      let path = name.isEmpty ? DeviceWatch.folder : DeviceWatch.folder + "/" + name
      guard mounts.isSafe(path),
        let watch = events.watch(path, for: UInt32(IN_CLOSE_WRITE | IN_ONLYDIR))
      else { continue }
      folders.append((watch, path))
    }
    if folders.isEmpty { return nil }
  }

  mutating func catchUp() {
    let mostReads = 256
    var paths: [String] = []
    for _ in 0..<mostReads {
      let batch = events?.read() ?? []
      if batch.isEmpty { break }
      for event in batch {
        if event.mask & UInt32(IN_Q_OVERFLOW) != 0 { hasMissedSome = true }
        guard let folder = folders.first(where: { $0.watch == event.watch }) else { continue }
        let path = folder.path + "/" + event.name
        if !paths.contains(path) { paths.append(path) }
      }
    }
    for path in paths where !devices.contains(path) && !plainFiles.contains(path) {
      let kind = FileStatus(path: path, followsLinks: false)?.kind
      if kind == .blockDevice { devices.append(path) }
      if kind == .regular { plainFiles.append(path) }
    }
  }

  /// Ends the watch, and returns its file. Closing that takes the kernel some milliseconds, so it is
  /// best left to another process.
  mutating func end() -> File? {
    catchUp()
    defer { events = nil }
    return events?.file
  }

  /// Whether `path` is a plain file with content where a device belongs, as a mistyped name leaves.
  static func isMistakenDevice(_ path: String) -> Bool {
    // /dev/shm is for plain files, and a system with no /dev/null throws away what it writes there.
    guard path.starts(withText: folder + "/"), !path.starts(withText: "/dev/shm/"),
      path != "/dev/null", let status = FileStatus(path: path), let home = FileStatus(path: folder)
    else { return false }
    return status.kind == .regular && status.size > 0 && status.isOnSameFileSystem(as: home)
  }
}
