import CSystem

/// An inotify instance, which tells what is done to files.
package struct FileEvents {
  package struct Event {
    /// The number that `watch` has returned for the file.
    package let watch: Int32
    /// What has happened, as `IN_…` bits.
    package let mask: UInt32
    /// The name of the file in a watched folder, or an empty text.
    package let name: String
  }

  private static let bufferSize = 4096

  /// This is ready for reading while an event is waiting.
  package let file: File
  private var buffer = [UInt8](roomFor: FileEvents.bufferSize)

  /// Returns nil if the kernel has no inotify, or if this user has too many instances.
  package init?() {
    let descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))
    guard descriptor >= 0 else { return nil }
    file = File(owning: descriptor)
  }

  /// Returns a number for the watch, or nil after an error.
  package func watch(_ path: String, for mask: UInt32) -> Int32? {
    let watch = inotify_add_watch(file.descriptor, path, mask)
    return watch < 0 ? nil : watch
  }

  package func remove(watch: Int32) { inotify_rm_watch(file.descriptor, watch) }

  /// Returns some or all of the events that are waiting.
  package mutating func read() -> [Event] {
    guard case .bytes(let count) = file.read(into: &buffer) else { return [] }
    let headSize = MemoryLayout<inotify_event>.size
    var events: [Event] = []
    var offset = 0
    while offset + headSize <= count {
      let event = buffer.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
      }
      let name = buffer[(offset + headSize)...].prefix(Int(event.len)).prefix { $0 != 0 }
      events.append(Event(watch: event.wd, mask: event.mask, name: String(bytes: name)))
      offset += headSize + Int(event.len)
    }
    return events
  }
}
