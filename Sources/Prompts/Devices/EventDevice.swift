import CSystem
import Model
import PromptMachine
import System

/// One open device in /dev/input.
final class EventDevice {
  static var names: [String] { Path.names(in: folder).filter { $0.starts(withText: "event") } }

  private static let folder = "/dev/input"
  private static let mostSlots = 32

  let name: String
  let file: File
  private(set) var facts = DeviceFacts()
  /// This is nil until the device is in use.
  private(set) var role: DeviceRole?
  private(set) var isGone = false
  private let calibration: [Double]
  private var tracker: ContactTracker?
  /// Whether events were lost, so that those up to the next report mean nothing.
  private var isSkipping = false

  init?(name: String, calibration: [Double] = []) {
    let path = "\(EventDevice.folder)/\(name)"
    guard let file = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return nil }
    self.name = name
    self.file = file
    self.calibration = calibration
    let descriptor = file.descriptor
    func codes(of type: Int32) -> [Int32] {
      EventDevice.codes { shim_input_codes(descriptor, UInt32(type), $0, $1) }
    }
    facts.keys = codes(of: EV_KEY)
    facts.axes = codes(of: EV_ABS)
    facts.motions = codes(of: EV_REL)
    facts.isDirect = EventDevice.codes { shim_input_properties(descriptor, $0, $1) }.contains(
      INPUT_PROP_DIRECT)
    facts.name = EventDevice.text { shim_input_name(descriptor, $0, $1) }
    facts.place = EventDevice.text { shim_input_place(descriptor, $0, $1) }
  }

  /// Gives the device its role, unless it has one. Returns whether its events are needed.
  func assume(_ new: DeviceRole) -> Bool {
    guard role == nil else { return role == new }
    role = new
    startAfresh()
    switch new {
    case .absolute, .mouse, .pad: return true
    // Buttons with a keyboard's codes would also type on the virtual terminal, unless grabbed.
    case .buttons: return shim_input_grab(file.descriptor) == 0
    case .keyboard: return facts.keys.contains { Press(padKey: $0) != nil }
    case .powerKey, .unused: return false
    }
  }

  var hasDigits: Bool { [KEY_1, KEY_KP1, KEY_NUMERIC_1].contains(where: facts.keys.contains) }

  private static func text(_ query: (UnsafeMutableRawPointer, UInt32) -> Int32) -> String {
    let room = 128
    var bytes = [UInt8](repeating: 0, count: room)
    _ = query(&bytes, UInt32(room))
    return String(bytes: bytes.prefix { $0 != 0 })
  }

  /// Returns the numbers of the bits that `query` sets.
  private static func codes(_ query: (UnsafeMutableRawPointer, UInt32) -> Int32) -> [Int32] {
    var bits = [UInt8](repeating: 0, count: Int(KEY_MAX) / 8 + 1)
    _ = query(&bits, UInt32(Int(KEY_MAX) / 8 + 1))
    return (0...KEY_MAX).filter { bits[Int($0) / 8] >> UInt8($0 % 8) & 1 == 1 }
  }

  var heldKeys: [Int32] { EventDevice.codes { shim_input_held_keys(file.descriptor, $0, $1) } }

  /// Throws away the waiting events, and forgets any contact.
  func discardEvents() {
    while nextEvent() != nil {}
    startAfresh()
  }

  /// The kernel sends only values that have changed, so the present ones must be asked for.
  private func startAfresh() {
    guard role == .absolute || role == .mouse else { return }
    let axes = facts.axes
    var slot = input_absinfo()
    _ = shim_input_axis(file.descriptor, UInt32(ABS_MT_SLOT), &slot)
    func pair(_ x: Int32, _ y: Int32) -> ContactTracker.Axes? {
      axes.contains(x) && axes.contains(y) ? (axis(x), axis(y)) : nil
    }
    tracker = ContactTracker(
      single: pair(ABS_X, ABS_Y), multiple: pair(ABS_MT_POSITION_X, ABS_MT_POSITION_Y),
      slot: axes.contains(ABS_MT_SLOT) ? Int(slot.value) : nil,
      isFinger: !facts.keys.contains(BTN_LEFT), calibration: calibration)
  }

  private func axis(_ code: Int32) -> ContactTracker.Axis {
    var info = input_absinfo()
    _ = shim_input_axis(file.descriptor, UInt32(code), &info)
    // The request is the axis's code, followed by room for each slot's value.
    var request = [code] + [Int32](repeating: info.value, count: EventDevice.mostSlots)
    _ = shim_input_slots(file.descriptor, &request, UInt32(EventDevice.mostSlots + 1))
    return ContactTracker.Axis(
      minimum: info.minimum, maximum: info.maximum, values: Array(request.dropFirst()))
  }

  private func nextEvent() -> input_event? {
    var event = input_event()
    let count = CSystem.read(file.descriptor, &event, MemoryLayout<input_event>.size)
    if count < 0 && Errno.last.code == ENODEV { isGone = true }
    return count > 0 ? event : nil
  }

  /// `button` says what a button means.
  func read(take: (UserInput) -> Void, button: (_ code: Int32, _ isDown: Bool) -> Press?) {
    let repeating: Int32 = 2
    while let event = nextEvent() {
      let type = Int32(event.type)
      let code = Int32(event.code)
      if type == EV_SYN && code == SYN_DROPPED {
        isSkipping = true
        take(.pointer(PointerReport(.lost, isDown: false, isFinger: true)))
      } else if isSkipping {
        isSkipping = !(type == EV_SYN && code == SYN_REPORT)
        if !isSkipping { startAfresh() }
      } else if let report = tracker?.take(type: type, code: code, value: event.value) {
        take(.pointer(report))
      } else if role == .buttons {
        guard type == EV_KEY && event.value != repeating else { continue }
        if let press = button(code, event.value != 0) { take(.key(press)) }
      } else if type == EV_KEY, event.value == 1, let press = Press(padKey: code) {
        take(.key(press))
      } else if type == EV_ABS, role == .pad, let press = Press(padAxis: code, value: event.value) {
        take(.key(press))
      }
    }
  }
}
