import CSystem
import Formats
import Model
import System

/// One open device in /dev/input.
final class EventDevice {
  enum Kind {
    /// Its keys come through the virtual terminal.
    case keyboard
    /// It gives positions, as a touchscreen, a pen or a virtual machine's pointer does.
    case absolute
    case mouse
    case buttons
    case other
  }

  static var names: [String] { Path.names(in: folder).filter { $0.starts(withText: "event") } }

  private static let folder = "/dev/input"
  private static let mostSlots = 32
  /// A device with more keys is a remote control, or the extra keys of a keyboard.
  private static let mostButtons = 8

  let name: String
  let file: File
  let keys: [Int32]
  private(set) var kind = Kind.other
  private(set) var isGone = false
  private let axes: [Int32]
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
    keys = EventDevice.codes { shim_input_codes(file.descriptor, UInt32(EV_KEY), $0, $1) }
    axes = EventDevice.codes { shim_input_codes(file.descriptor, UInt32(EV_ABS), $0, $1) }
    kind = classify()
    startAfresh()
  }

  /// Keeps the device's events from all other readers. Returns false if one of them has done that.
  func grab() -> Bool { shim_input_grab(file.descriptor) == 0 }

  /// Returns the numbers of the bits that `query` sets.
  private static func codes(_ query: (UnsafeMutableRawPointer, UInt32) -> Int32) -> [Int32] {
    var bits = [UInt8](repeating: 0, count: Int(KEY_MAX) / 8 + 1)
    _ = query(&bits, UInt32(Int(KEY_MAX) / 8 + 1))
    return (0...KEY_MAX).filter { bits[Int($0) / 8] >> UInt8($0 % 8) & 1 == 1 }
  }

  /// This follows udev's order.
  private func classify() -> Kind {
    let properties = EventDevice.codes { shim_input_properties(file.descriptor, $0, $1) }
    let motions = EventDevice.codes { shim_input_codes(file.descriptor, UInt32(EV_REL), $0, $1) }
    let isDirect = properties.contains(INPUT_PROP_DIRECT)
    if axes.contains(ABS_X) || axes.contains(ABS_MT_POSITION_X) {
      let isPen = keys.contains(BTN_TOOL_PEN) || keys.contains(BTN_STYLUS)
      let isTouchpad = keys.contains(BTN_TOOL_FINGER) && !isDirect && !isPen
      let canPress = isDirect || keys.contains(BTN_TOUCH) || keys.contains(BTN_LEFT)
      return canPress && !isTouchpad ? .absolute : .other
    }
    if (KEY_ESC...KEY_S).allSatisfy(keys.contains) { return .keyboard }
    if motions.contains(REL_X) && keys.contains(BTN_LEFT) { return .mouse }
    let isOfPower = keys.contains(KEY_SLEEP) || isACPI
    return !keys.isEmpty && keys.count <= EventDevice.mostButtons && !isOfPower ? .buttons : .other
  }

  /// Whether this is a PC's power button, lid or brightness keys, which must keep their meaning.
  private var isACPI: Bool {
    var place = [UInt8](repeating: 0, count: 8)
    _ = shim_input_place(file.descriptor, &place, 8)
    return place.starts(with: "LNX".utf8) || place.starts(with: "PNP0C".utf8)
  }

  var heldKeys: [Int32] { EventDevice.codes { shim_input_held_keys(file.descriptor, $0, $1) } }

  /// Throws away the waiting events, and forgets any contact.
  func discardEvents() {
    while nextEvent() != nil {}
    startAfresh()
  }

  /// The kernel sends only values that have changed, so the present ones must be asked for.
  private func startAfresh() {
    guard kind == .absolute || kind == .mouse else { return }
    var slot = input_absinfo()
    _ = shim_input_axis(file.descriptor, UInt32(ABS_MT_SLOT), &slot)
    func pair(_ x: Int32, _ y: Int32) -> ContactTracker.Axes? {
      axes.contains(x) && axes.contains(y) ? (axis(x), axis(y)) : nil
    }
    tracker = ContactTracker(
      single: pair(ABS_X, ABS_Y), multiple: pair(ABS_MT_POSITION_X, ABS_MT_POSITION_Y),
      slot: Int(slot.value), isFinger: !keys.contains(BTN_LEFT), calibration: calibration)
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

  func read(pointer: (PointerReport) -> Void, button: (_ code: Int32, _ isDown: Bool) -> Void) {
    let repeating: Int32 = 2
    while let event = nextEvent() {
      let type = Int32(event.type)
      let code = Int32(event.code)
      if type == EV_SYN && code == SYN_DROPPED {
        isSkipping = true
        pointer(PointerReport(.lost, isDown: false, isFinger: true))
      } else if isSkipping {
        isSkipping = !(type == EV_SYN && code == SYN_REPORT)
        if !isSkipping { startAfresh() }
      } else if let report = tracker?.take(type: type, code: code, value: event.value) {
        pointer(report)
      } else if kind == .buttons && type == EV_KEY && event.value != repeating {
        button(code, event.value != 0)
      }
    }
  }
}
