import CSystem

package struct FileStatus {
  package enum Kind {
    case regular
    case folder
    case fifo
    case socket
    case link
    case device
  }

  package let kind: Kind
  package let size: Int64
  package let owner: UInt32
  package let group: UInt32
  /// The permission bits.
  package let mode: UInt32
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
    group = raw.st_gid
    mode = UInt32(raw.st_mode) & ~UInt32(S_IFMT)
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

  /// How long ago it was last written to. The kernel's stamp can make that a few milliseconds more.
  package var age: Seconds { time(on: CLOCK_REALTIME) - Seconds(modified) }
}
