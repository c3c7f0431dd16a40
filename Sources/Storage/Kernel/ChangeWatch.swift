import CSystem
import System

/// Learns from fanotify which processes change which file systems. It keeps none of them busy.
struct ChangeWatch {
  private struct Watched {
    let device: DeviceNumber
    let id: UInt64
    var isSuspect = false
  }

  /// Single writes are left out, since reporting each would slow the writer down.
  private static let changes =
    UInt64(FAN_CLOSE_WRITE | FAN_CREATE | FAN_DELETE | FAN_MOVE | FAN_ATTRIB) | UInt64(FAN_ONDIR)
  private static let mostReads = 256

  private var file: File?
  private var watched: [Watched] = []

  /// Returns nil unless this is root, and the kernel has fanotify.
  init?(_ survey: Survey) {
    let flags = UInt32(FAN_CLASS_NOTIF | FAN_REPORT_FID | FAN_NONBLOCK | FAN_CLOEXEC)
    guard geteuid() == 0, let group = try? systemCall({ fanotify_init(flags, UInt32(O_RDONLY)) })
    else { return nil }
    file = File(owning: group)
    for mount in survey.mounts.fileSystems where !mount.isReadOnly && survey.answersAtOnce(mount) {
      var id: UInt64 = 0
      if shim_watch_file_system(group, mount.point, ChangeWatch.changes, &id) == 0 {
        watched.append(Watched(device: mount.device, id: id))
      }
    }
  }

  /// Whether a process that may be the command's has changed this file system, or nil if it is not
  /// watched.
  func isSuspect(_ device: DeviceNumber) -> Bool? {
    watched.first { $0.device == device }?.isSuspect
  }

  /// Takes in the changes so far. A process that has come and gone unseen is no known stranger.
  mutating func catchUp(isStranger: (Int32) -> Bool) {
    typealias Head = fanotify_event_metadata
    let idOffset = MemoryLayout<Head>.size + MemoryLayout<fanotify_event_info_header>.size
    var buffer = [UInt8](roomFor: 16384)
    for _ in 0..<ChangeWatch.mostReads {
      guard case .bytes(let count) = file?.read(into: &buffer) else { return }
      var offset = 0
      while offset + MemoryLayout<Head>.size <= count {
        let head = buffer.withUnsafeBytes {
          $0.loadUnaligned(fromByteOffset: offset, as: Head.self)
        }
        // The event for an overflow names no file system, and stands for all.
        var id: UInt64?
        if Int(head.event_len) >= idOffset + MemoryLayout<UInt64>.size {
          id = buffer.withUnsafeBytes {
            $0.loadUnaligned(fromByteOffset: offset + idOffset, as: UInt64.self)
          }
        }
        // The ID 0 stands for a process outside our PID namespace.
        if id == nil || (head.pid != 0 && !isStranger(head.pid)) {
          for index in watched.indices where id == nil || watched[index].id == id {
            watched[index].isSuspect = true
          }
        }
        offset += max(MemoryLayout<Head>.size, Int(head.event_len))
      }
    }
  }

  /// Ends the watch, and returns its file, which is as slow to close as that of `DeviceWatch`.
  mutating func end() -> File? {
    defer { file = nil }
    return file
  }
}
