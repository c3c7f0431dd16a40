import CSystem
import System

/// Finds a write error of which `syncfs` no longer tells, because it has told another program.
///
/// Each file remembers its own error until someone asks that very file. So where the kernel's log is
/// closed, all files that may have been written to are asked.
package struct FileErrors {
  private let start = monotonicTime()
  private let warningsAtStart: [(disk: String, count: String)]

  /// This must come before the command starts.
  init(on survey: Survey) {
    warningsAtStart = survey.mounts.fileSystems.compactMap { mount in
      guard mount.type == "ext4", let disk = survey.disk(of: mount)?.name else { return nil }
      return FileErrors.warnings(on: disk).map { (disk, $0) }
    }
  }

  /// ext4 warns of each write that fails, and from Linux 5.9 on anyone may read the count.
  private static func warnings(on disk: String) -> String? {
    let count = Path.text(of: "/sys/fs/ext4/\(disk)/warning_count")
    return count.isEmpty ? nil : count
  }

  /// Returns the error of any file in `volume`. `volume.received` must be from before our own flush.
  func search(_ volume: Volume) -> Errno? {
    guard volume.kind == .fileSystem, volume.received != 0 else { return nil }
    let before = warningsAtStart.first { $0.disk == volume.name }?.count
    if let before, before == FileErrors.warnings(on: volume.name) { return nil }
    let mounts = MountTable.read()
    // On FAT, a copy can get the times of its original, and no time tells of the copying.
    let keepsTimeOfChange = !["vfat", "msdos", "exfat"].contains(
      mounts.mount(holding: volume.path)?.type)
    let inner = mounts.mounts.map { $0.point }.filter { $0.starts(withText: volume.path) }
    let duration = monotonicTime() - start + 1
    var found: Errno?
    var folders = [volume.path]
    while let folder = folders.popLast() {
      for name in Path.names(in: folder, startingWith: "") where name != "." && name != ".." {
        let path = (folder == "/" ? "" : folder) + "/" + name
        guard !inner.contains(path),
          let status = FileStatus(path: path, followsLinks: false)
        else { continue }
        if status.kind == .folder { folders.append(path) }
        // The search goes on after an error, or the other files would fail the next run.
        if status.kind == .regular && (status.sinceChange < duration || !keepsTimeOfChange) {
          found = FileErrors.takeError(of: path) ?? found
        }
      }
    }
    return found
  }

  /// Unlike `fsync`, this sends nothing to the disk.
  private static func takeError(of path: String) -> Errno? {
    guard let file = try? File.open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW),
      sync_file_range(file.descriptor, 0, 0, UInt32(SYNC_FILE_RANGE_WAIT_BEFORE)) != 0
    else { return nil }
    return [EIO, ENOSPC].contains(Errno.last.code) ? Errno.last : nil
  }
}
