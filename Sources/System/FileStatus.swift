import CSystem

package struct FileStatus {
  package enum Kind { case regular, folder, fifo, socket, link, device }

  package let kind: Kind
  package let size: Int64
  package let owner: UInt32
  private let identity: (device: UInt64, inode: UInt64)
  private let modified: timespec

  init(_ raw: stat) {
    kind =
      switch Int32(truncatingIfNeeded: raw.st_mode) & S_IFMT {
      case S_IFREG: .regular
      case S_IFDIR: .folder
      case S_IFIFO: .fifo
      case S_IFSOCK: .socket
      case S_IFLNK: .link
      default: .device
      }
    size = Int64(raw.st_size)
    owner = raw.st_uid
    identity = (UInt64(raw.st_dev), UInt64(raw.st_ino))
    modified = raw.st_mtim
  }

  package init?(path: String, in folder: File? = nil, followsLinks: Bool = true) {
    var raw = stat()
    let flags = followsLinks ? 0 : AT_SYMLINK_NOFOLLOW
    guard fstatat(folder?.descriptor ?? AT_FDCWD, path, &raw, flags) == 0 else { return nil }
    self.init(raw)
  }

  package func isSameFile(as other: FileStatus) -> Bool { identity == other.identity }

  package func isUnchanged(since other: FileStatus) -> Bool {
    isSameFile(as: other) && size == other.size && modified.tv_sec == other.modified.tv_sec
      && modified.tv_nsec == other.modified.tv_nsec
  }
}
