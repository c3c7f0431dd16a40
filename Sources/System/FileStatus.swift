import CSystem

/// What `stat` tells about a file.
package struct FileStatus {
  package enum Kind {
    case regular
    case folder
    case fifo
    case socket
    case link
    case blockDevice
    case characterDevice
  }

  /// The two numbers that tell a file from all others, whatever names it has.
  private struct FileID: Equatable {
    let device: UInt64
    let inode: UInt64
  }

  package let kind: Kind
  /// The length in bytes.
  package let size: Int64
  package let owner: UInt32
  package let group: UInt32
  /// The permission bits.
  package let mode: UInt32
  /// Whether the file is open but has no name any more.
  package let isDeleted: Bool
  /// The bytes that the file takes up, which are fewer than its size if it has holes.
  package let allocated: Int64
  /// The device that a node stands for.
  package let represented: DeviceNumber
  private let id: FileID
  private let changed: timespec
  private let modified: timespec

  init(_ raw: stat) {
    kind =
      switch Int32(truncatingIfNeeded: raw.st_mode) & S_IFMT {
      case S_IFREG: .regular
      case S_IFDIR: .folder
      case S_IFIFO: .fifo
      case S_IFSOCK: .socket
      case S_IFLNK: .link
      case S_IFBLK: .blockDevice
      default: .characterDevice
      }
    size = Int64(raw.st_size)
    isDeleted = raw.st_nlink == 0
    owner = raw.st_uid
    group = raw.st_gid
    mode = UInt32(raw.st_mode) & ~UInt32(S_IFMT)
    id = FileID(device: UInt64(raw.st_dev), inode: UInt64(raw.st_ino))
    modified = raw.st_mtim
    changed = raw.st_ctim
    allocated = Int64(raw.st_blocks) &* 512
    represented = DeviceNumber(UInt64(raw.st_rdev))
  }

  /// Looks up `path`, which is relative to `folder` or else to the working folder. Returns nil if
  /// the file is missing or out of reach.
  package init?(path: String, in folder: File? = nil, followsLinks: Bool = true) {
    var raw = stat()
    let flags = followsLinks ? 0 : AT_SYMLINK_NOFOLLOW
    // Unlike passing the string itself, this does not allocate.
    let result = path.withCString { fstatat(folder?.descriptor ?? AT_FDCWD, $0, &raw, flags) }
    guard result == 0 else { return nil }
    self.init(raw)
  }

  package var inode: UInt64 { id.inode }
  package func isSameFile(as other: FileStatus) -> Bool { id == other.id }
  package func isOnSameFileSystem(as other: FileStatus) -> Bool { id.device == other.id.device }

  /// Whether the file has been replaced, or its content or its attributes have changed.
  package func hasChanged(since earlier: FileStatus) -> Bool {
    id != earlier.id || size != earlier.size || changed.tv_sec != earlier.changed.tv_sec
      || changed.tv_nsec != earlier.changed.tv_nsec
  }

  /// This changes with each write, and unlike the inode it outlasts a reboot on every file system.
  package var sizeAndTime: String { "\(size) \(modified.tv_sec) \(modified.tv_nsec)" }

  /// Whether anyone has written to the file since `Path.markAsUnwritten`.
  package var hasBeenWritten: Bool { modified.tv_sec != 0 || modified.tv_nsec != 0 }

  /// How long ago the file was last written to. The kernel's time stamp can make the age a few
  /// milliseconds too high.
  package var age: Seconds { time(on: CLOCK_REALTIME) - Seconds(modified) }

  /// How long ago the file was made or changed, whatever time it has been given since.
  package var sinceChange: Seconds { time(on: CLOCK_REALTIME) - Seconds(changed) }
}
