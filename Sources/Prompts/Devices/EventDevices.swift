import CSystem
import Model
import PromptMachine
import Settings
import System

/// The touchscreens, pointers, buttons and pads, as they come and go. They are open only while this
/// exists, which is while a prompt is open.
final class EventDevices {
  private let settings: Settings.Input
  /// The kernel announces new devices here, so udev is not needed.
  private let announcements = try? Socket.deviceEvents()
  private var devices: [EventDevice] = []
  private var buttons = Buttons(codes: [])
  private var hasKeyboard = false

  init(_ settings: Settings.Input) {
    self.settings = settings
    scan()
  }

  var means: Prompt.Means {
    func has(_ role: DeviceRole) -> Bool { devices.contains { $0.role == role } }
    if has(.absolute) || (has(.mouse) && !hasKeyboard) { return .touch }
    if devices.isEmpty && !hasKeyboard { return .nothing }
    let cannotType = !hasKeyboard && devices.allSatisfy { !$0.hasDigits }
    return has(.buttons) || (has(.pad) && cannotType) ? .buttons : .keyboard
  }

  /// Forgets all that has been done so far, because the prompt has only now appeared.
  func discardEvents() {
    for device in devices { device.discardEvents() }
    buttons.forgetPress()
  }

  private func scan() {
    devices.removeAll { $0.isGone }
    let all = EventDevice.names.compactMap { name in
      devices.first { $0.name == name }
        ?? EventDevice(name: name, calibration: settings.calibration)
    }
    let roles = DeviceRole.roles(of: all.map { $0.facts }, usesButtons: settings.usesButtons)
    hasKeyboard = roles.contains(.keyboard)
    devices = zip(all, roles).filter { $0.assume($1) }.map { $0.0 }
    var codes: [Int32] = []
    for device in devices where device.role == .buttons {
      codes += device.facts.keys.filter { !codes.contains($0) }
    }
    buttons = Buttons(codes: codes)
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(announcements)
    for device in devices { turn.watch(device.file) }
    turn.wake(at: buttons.deadline)
  }

  func handle(_ turn: Turn, take: (UserInput) -> Void) {
    for device in devices where turn.isReady(device.file) {
      device.read(take: take) { code, isDown in buttons.take(code, isDown: isDown, at: turn.now) }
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

/// The lines of `vitrine outputs` that list each input device, and what a prompt would use it for.
package func describeInputs(_ settings: Settings.Input) -> String {
  let names = EventDevice.names
  guard !names.isEmpty else { return "Input: there is no device in /dev/input; is evdev loaded?\n" }
  let devices = names.compactMap { EventDevice(name: $0) }
  let roles = DeviceRole.roles(of: devices.map { $0.facts }, usesButtons: settings.usesButtons)
  return names.map { name in
    let found = zip(devices, roles).first { $0.0.name == name }
    let text = found.map { "\($0.facts.name.displayable()): \($1.text)" }
    return "/dev/input/\(name): \(text ?? "not used: this user may not open it")\n"
  }.joined()
}
