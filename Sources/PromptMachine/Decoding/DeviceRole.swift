import CSystem
import Model
import System

/// What an input device says of itself.
package struct DeviceFacts {
  package var name = ""
  /// Where it is attached, such as `ALSA` or `LNXPWRBN/button/input0`.
  package var place = ""
  package var keys: [Int32] = []
  package var axes: [Int32] = []
  package var motions: [Int32] = []
  package var isDirect = false

  package init() {}
}

/// What a prompt uses an input device for.
package enum DeviceRole: Equatable {
  /// Its keys come through the virtual terminal.
  case keyboard
  /// It gives positions, as a touchscreen, a pen or a virtual machine's pointer does.
  case absolute
  case mouse
  /// A few keys that `Buttons` gives their meanings.
  case buttons
  /// It counts as a button only beside those that can do nothing but move.
  case powerKey
  /// A remote control, a gamepad or a panel. The virtual terminal drops some or all of its keys.
  case pad
  /// The text says what it is.
  case unused(String)

  private static let mostButtons = 8

  /// The pointers are told apart in udev's order.
  package init(_ device: DeviceFacts) {
    let keys = device.keys
    func hasAny(_ codes: [Int32]) -> Bool { codes.contains(where: keys.contains) }
    let hasPadKeys = keys.contains { Press(padKey: $0) != nil }
    let hasPositions = device.axes.contains(ABS_X) || device.axes.contains(ABS_MT_POSITION_X)
    let isPen = hasAny([BTN_TOOL_PEN, BTN_STYLUS])
    let words = device.name.asciiLowercased.fields(separatedBy: " -_/")
    let pressable = keys.filter {
      ![KEY_CAMERA, KEY_CAMERA_FOCUS, KEY_WAKEUP, KEY_RFKILL, KEY_WLAN].contains($0)
    }
    if hasPositions && hasAny([BTN_TOOL_FINGER]) && !device.isDirect && !isPen {
      self = .unused("a touchpad")
    } else if hasPositions && (device.isDirect || hasAny([BTN_TOUCH, BTN_LEFT])) {
      self = .absolute
    } else if (KEY_ESC...KEY_S).allSatisfy(keys.contains) {
      self = .keyboard
    } else if device.motions.contains(REL_X) && hasAny([BTN_LEFT]) {
      self = .mouse
    } else if hasPadKeys && (keys.count > DeviceRole.mostButtons || !device.axes.isEmpty) {
      self = .pad
    } else if device.place.starts(withText: "LNX") || device.place.starts(withText: "PNP0C")
      || hasAny([KEY_SLEEP])
    {
      self = .unused("a key for power, the lid or the brightness, which keeps its meaning")
    } else if device.place.starts(withText: "ALSA")
      || hasAny([KEY_PLAYPAUSE, KEY_MEDIA, KEY_VOICECOMMAND, KEY_MUTE])
      || ["jack", "headset", "headphone"].contains(where: words.contains)
    {
      self = .unused("a jack or the keys of an audio device")
    } else if pressable.isEmpty || hasPositions {
      self = .unused(hasAny([KEY_CAMERA]) ? "a camera" : "it has no keys to answer with")
    } else if keys.count > DeviceRole.mostButtons {
      self = .pad
    } else {
      self = pressable == [KEY_POWER] ? .powerKey : .buttons
    }
  }

  /// The words for `vitrine outputs`.
  package var text: String {
    switch self {
    case .keyboard: "would be used as a keyboard"
    case .absolute: "would be used as a touchscreen or a pointer"
    case .mouse: "would be used as a mouse"
    case .buttons: "would be used as buttons"
    case .pad: "would be used as a remote control, a gamepad or a panel"
    case .powerKey: "not used: a lone power key"
    case .unused(let what): "not used: " + what
    }
  }

  /// The roles that these devices have beside each other.
  package static func roles(of devices: [DeviceFacts], usesButtons: Bool) -> [DeviceRole] {
    let roles = devices.map(DeviceRole.init)
    let meanings = zip(devices, roles).filter { $1 == .buttons }.flatMap { $0.0.keys }.map(
      Buttons.meaning)
    let lacksSelect = meanings.count > 1 && meanings.allSatisfy { $0 == .next || $0 == .previous }
    return roles.map { role in
      guard role == .buttons || (role == .powerKey && lacksSelect) else { return role }
      return usesButtons ? .buttons : .unused("input.buttons is off")
    }
  }
}

extension Press {
  /// What a key means that the virtual terminal does not pass on.
  package init?(padKey code: Int32) {
    switch code {
    case KEY_OK, KEY_SELECT, BTN_SOUTH, BTN_TRIGGER: self = .select
    case BTN_DPAD_UP: self = .arrow(.up)
    case BTN_DPAD_DOWN: self = .arrow(.down)
    case BTN_DPAD_LEFT: self = .arrow(.left)
    case BTN_DPAD_RIGHT: self = .arrow(.right)
    case KEY_CLEAR: self = .clear
    case KEY_NUMERIC_0...KEY_NUMERIC_9:
      self = .byte(UInt8(ascii: "0") + UInt8(code - KEY_NUMERIC_0))
    case KEY_NUMERIC_STAR: self = .byte(UInt8(ascii: "*"))
    case KEY_NUMERIC_POUND: self = .byte(UInt8(ascii: "#"))
    default: return nil
    }
  }

  /// Most gamepads report their cross as two axes.
  package init?(padAxis code: Int32, value: Int32) {
    guard value != 0, code == ABS_HAT0X || code == ABS_HAT0Y else { return nil }
    self = .arrow(code == ABS_HAT0X ? (value < 0 ? .left : .right) : (value < 0 ? .up : .down))
  }
}
