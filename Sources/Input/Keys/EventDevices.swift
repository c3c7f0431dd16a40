import CSystem
import Formats
import Model
import System

/// The touchscreens, pointers and buttons, as they come and go. They are open only while this
/// exists, which is while a prompt is open.
package final class EventDevices {
  private let calibration: [Double]
  private let usesButtons: Bool
  /// The kernel announces new devices here, so udev is not needed.
  private let announcements = try? Socket.deviceEvents()
  private var devices: [EventDevice] = []
  private var buttons = Buttons(codes: [])
  private var hasKeyboard = false

  package init(calibration: [Double], usesButtons: Bool) {
    self.calibration = calibration
    self.usesButtons = usesButtons
    scan()
  }

  package var means: Prompt.Means {
    func has(_ kind: EventDevice.Kind) -> Bool { devices.contains { $0.kind == kind } }
    if has(.absolute) || (has(.mouse) && !hasKeyboard) { return .touch }
    return has(.buttons) ? .buttons : .keyboard
  }

  /// Forgets all that has been done so far, because the prompt has only now appeared.
  package func discardEvents() {
    for device in devices { device.discardEvents() }
  }

  /// Opens the new devices. Keyboards are only counted.
  private func scan() {
    devices.removeAll { $0.isGone }
    let names = EventDevice.names.filter { name in !devices.contains { $0.name == name } }
    let found = names.compactMap { EventDevice(name: $0, calibration: calibration) }
    devices += found.filter { $0.kind == .absolute || $0.kind == .mouse }
    // Buttons with a keyboard's codes would also type on the virtual terminal, unless grabbed.
    devices += found.filter { $0.kind == .buttons && usesButtons && $0.grab() }
    var codes: [Int32] = []
    for device in devices where device.kind == .buttons {
      codes += device.keys.filter { !codes.contains($0) }
    }
    buttons = Buttons(codes: codes)
    hasKeyboard = found.contains { $0.kind == .keyboard }
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(announcements)
    for device in devices { turn.watch(device.file) }
    turn.wake(at: buttons.deadline)
  }

  package func handle(_ turn: Turn, take: (UserInput) -> Void) {
    for device in devices where turn.isReady(device.file) {
      device.read { report in
        take(.pointer(report))
      } button: { code, isDown in
        if let press = buttons.take(code, isDown: isDown, at: turn.now) { take(.key(press)) }
      }
    }
    if let press = buttons.advance(to: turn.now) { take(.key(press)) }
    guard readAnnouncements(turn) || devices.contains(where: { $0.isGone }) else { return }
    scan()
    take(.means(means))
  }

  /// Returns whether any announcement was about an input device.
  private func readAnnouncements(_ turn: Turn) -> Bool {
    guard let announcements, turn.isReady(announcements) else { return false }
    var buffer = [UInt8](repeating: 0, count: 1024)
    var concernsInput = false
    while true {
      switch announcements.read(into: &buffer) {
      case .bytes(let count):
        let fields = String(bytes: buffer[..<count]).fields(separatedBy: "\0")
        concernsInput = concernsInput || fields.contains("SUBSYSTEM=input")
      case .nothingYet: return concernsInput
      // The queue has run over, so any announcement may have been lost.
      case .end: return true
      }
    }
  }
}
