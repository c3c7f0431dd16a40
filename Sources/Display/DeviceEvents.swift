import System

/// The kernel's announcements of devices that come, go or change.
///
/// An announcement only causes a search for displays, so its sender need not be trusted.
package struct DeviceEvents {
  /// How many bytes of each announcement are read. Only its first few fields matter.
  private static let bufferSize = 1024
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
        concernsDisplay = concernsDisplay || DeviceEvents.concernsDisplay(buffer[..<count])
      case .nothingYet:
        return concernsDisplay
      case .end:
        // The queue has run over, so any announcement may have been lost.
        return true
      }
    }
    return concernsDisplay
  }

  /// An announcement is a list of fields such as "SUBSYSTEM=drm", each of which ends with a zero.
  package static func concernsDisplay(_ announcement: ArraySlice<UInt8>) -> Bool {
    let fields = String(bytes: announcement).fields(separatedBy: "\0")
    // A backlight also announces each change of its brightness.
    let isNewBacklight = fields.contains("SUBSYSTEM=backlight") && fields.contains("ACTION=add")
    return fields.contains("SUBSYSTEM=drm") || fields.contains("SUBSYSTEM=graphics")
      || isNewBacklight
  }
}
