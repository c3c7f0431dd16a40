import System

/// Finds data that was meant for a disk which is not mounted, and so has gone into memory.
enum Misplaced {
  /// The folders under which disks are mounted by custom.
  private static var mountFolders: [String] { ["/mnt", "/media", "/run/media"] }
  private static let mostFilesLookedAt = 256

  /// The first of the changed `paths` that is or holds such data, written in the last `seconds`.
  static func first(among paths: [String], within seconds: Seconds, _ mounts: MountTable) -> String?
  {
    paths.first { path in
      guard let home = mountFolders.first(where: { (path + "/").starts(withText: $0 + "/") }),
        let mount = mounts.mount(holding: path), mount.kind == .inMemory
      else { return false }
      // Memory that is mounted there is there on purpose.
      return mount.point.utf8.count < home.utf8.count && holdsData(path, within: seconds, mounts)
    }
  }

  private static func holdsData(_ top: String, within seconds: Seconds, _ mounts: MountTable)
    -> Bool
  {
    let home = mounts.mount(holding: top)
    var paths = [top]
    for _ in 0..<mostFilesLookedAt {
      guard let path = paths.popLast() else { break }
      guard mounts.mount(holding: path) == home,
        let status = FileStatus(path: path, followsLinks: false)
      else { continue }
      if status.kind == .folder { paths += Path.names(in: path).map { path + "/" + $0 } }
      if status.kind == .regular && status.size > 0 && status.sinceChange <= seconds { return true }
    }
    return false
  }
}
