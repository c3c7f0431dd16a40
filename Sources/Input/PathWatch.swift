import CSystem
import System

/// inotify on a path: on its folder for what comes and goes, and on the file for writes.
final class PathWatch {
  let file: File?
  private let path: String
  private var fileWatch: Int32 = -1
  private var buffer = [UInt8](roomFor: 4096)
  /// Whether the last thing that a writer did was close the file; nil before any did anything.
  private(set) var isClosedByWriter: Bool?

  init(_ path: String) {
    self.path = path
    let descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))
    file = descriptor < 0 ? nil : File(owning: descriptor)
  }

  /// Whether every change will now be told of.
  func renew(followsWrites: Bool, isNewFile: Bool) -> Bool {
    // The kernel's own files change without a write.
    guard let file, !path.starts(withText: "/proc/"), !path.starts(withText: "/sys/") else {
      return false
    }
    let ends = UInt32(IN_DELETE_SELF | IN_MOVE_SELF)
    let arrivals = UInt32(IN_CREATE | IN_MOVED_TO)
    // A folder that is missing will arrive in the nearest one above it.
    var folder = Path.folder(of: path)
    while !Path.exists(folder) && folder != Path.folder(of: folder) {
      folder = Path.folder(of: folder)
    }
    let hasFolder = inotify_add_watch(file.descriptor, folder, arrivals | ends) >= 0
    if isNewFile {
      if fileWatch >= 0 { inotify_rm_watch(file.descriptor, fileWatch) }
      (fileWatch, isClosedByWriter) = (-1, nil)
    }
    // A link to a file that is not there yet: that file's folder is not the one we watch.
    guard followsWrites else {
      return hasFolder && (Path.exists(path) || FileStatus(path: path, followsLinks: false) == nil)
    }
    fileWatch = inotify_add_watch(
      file.descriptor, path, UInt32(IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB) | ends)
    return hasFolder && fileWatch >= 0
  }

  /// Whether there were any.
  func readEvents() -> Bool {
    guard case .bytes(let count) = file?.read(into: &buffer) else { return false }
    var offset = 0
    while offset + 16 <= count {
      // inotify_event: watch, mask, cookie, and the length of the name that follows.
      let fields = buffer.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: SIMD4<UInt32>.self)
      }
      if Int32(bitPattern: fields[0]) == fileWatch
        && fields[1] & UInt32(IN_MODIFY | IN_CLOSE_WRITE) != 0
      {
        isClosedByWriter = fields[1] & UInt32(IN_CLOSE_WRITE) != 0
      }
      offset += 16 + Int(fields[3])
    }
    return true
  }
}
