import System

/// The kernel's announcements of devices that come, go or change.
///
/// An announcement only causes a search for displays, so its sender need not be trusted.
struct DeviceEvents {
  /// How many bytes of each announcement are read. Only its heading matters.
  private static let bufferSize = 512
  /// How many announcements one turn of the loop reads at most.
  private static let mostPerTurn = 256

  /// This socket is ready for reading while an announcement is waiting.
  let socket: File
  private var buffer = [UInt8](repeating: 0, count: DeviceEvents.bufferSize)

  /// Returns nil if the kernel refuses the socket.
  init?() {
    guard let socket = try? Socket.deviceEvents() else { return nil }
    self.socket = socket
  }

  /// Reads the waiting announcements, and returns whether any of them may concern a display.
  mutating func readAll() -> Bool {
    var concernsDisplay = false
    for _ in 0..<DeviceEvents.mostPerTurn {
      switch socket.read(into: &buffer) {
      case .bytes(let count):
        // A heading reads like "add@/devices/platform/gpu/drm/card0".
        let heading = String(bytes: buffer[..<count].prefix { $0 != 0 })
        concernsDisplay = concernsDisplay || DeviceEvents.namesDisplay(heading)
      case .nothingYet:
        return concernsDisplay
      case .end:
        // The queue has run over, so any announcement may have been lost.
        return true
      }
    }
    return concernsDisplay
  }

  private static func namesDisplay(_ heading: String) -> Bool {
    heading.cut(at: "/drm/") != nil || heading.cut(at: "/graphics/") != nil
  }
}
