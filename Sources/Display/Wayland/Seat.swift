import CSystem
import CWayland
import Model
import System

/// A group of input devices. The compositor's cursor is always hidden over our windows, and the
/// keyboard and the touchscreen are asked for only once there is a prompt.
final class Seat {
  struct Capabilities: OptionSet {
    let rawValue: UInt32

    static var pointer: Self { Self(rawValue: WL_SEAT_CAPABILITY_POINTER.rawValue) }
    static var keyboard: Self { Self(rawValue: WL_SEAT_CAPABILITY_KEYBOARD.rawValue) }
    static var touch: Self { Self(rawValue: WL_SEAT_CAPABILITY_TOUCH.rawValue) }
  }

  /// A finger or the pointer, and the surface that it is on.
  private struct Contact {
    let surface: OpaquePointer?
    var x: Double
    var y: Double
    var isDown = false
  }

  /// Returns where a point of a surface lies on the screen that takes touches, or nil if the
  /// surface is on another.
  typealias Locate = (OpaquePointer?, _ x: Double, _ y: Double) -> Spot?

  /// The number by which the registry knows it.
  let name: UInt32
  private(set) var keyboard: WaylandKeyboard?
  private let seat: Proxy
  private var capabilities: Capabilities = []
  private var pointer: Proxy?
  private var touch: Proxy?
  private var mouse: Contact?
  /// The first finger that came down, which is followed until it is lifted.
  private var finger: (id: Int32, contact: Contact)?

  init(name: UInt32, seat: Proxy) {
    self.name = name
    self.seat = seat
  }

  var needsKeysOnScreen: Bool {
    capabilities.contains(.touch)
      || (capabilities.contains(.pointer) && !capabilities.contains(.keyboard))
  }

  func takeDevices() {
    if keyboard == nil && capabilities.contains(.keyboard) {
      keyboard = WaylandKeyboard(seat.adopt(wl_seat_get_keyboard(seat.raw), listener: .keyboard))
    }
    if touch == nil && capabilities.contains(.touch) {
      touch = seat.adopt(wl_seat_get_touch(seat.raw), listener: .touch)
    }
  }

  /// Forgets what is held down, because that was pressed before the prompt that is now open.
  func forgetPresses() {
    keyboard?.stopRepeating()
    mouse?.isDown = false
    finger = nil
  }

  /// `take` is nil while no input is wanted.
  func receive(_ event: WaylandEvent, locate: Locate, take: ((UserInput) -> Void)?) {
    if case .capabilities(let offered) = seat.decode(event) {
      capabilities = offered
      if pointer == nil && offered.contains(.pointer) {
        pointer = seat.adopt(wl_seat_get_pointer(seat.raw), listener: .pointer)
      }
      if !offered.contains(.pointer) { pointer = nil }
      if !offered.contains(.keyboard) { keyboard = nil }
      if !offered.contains(.touch) { touch = nil }
      guard let take else { return }
      takeDevices()
      take(.means(needsKeysOnScreen ? .touch : .keyboard))
    }
    keyboard?.receive(event, take: take)
    func report(_ contact: Contact?, isFinger: Bool) {
      let spot = contact.flatMap { locate($0.surface, $0.x, $0.y) }
      take?(
        .pointer(
          PointerReport(
            spot.map { .to($0) } ?? .lost, isDown: contact?.isDown == true, isFinger: isFinger)))
    }
    if let pointing = pointer?.decode(event), followPointer(pointing) {
      report(mouse, isFinger: false)
    }
    guard let touching = touch?.decode(event), followFinger(touching) else { return }
    report(finger?.contact, isFinger: true)
    if finger?.contact.isDown == false { finger = nil }
  }

  /// Returns whether there is something to report.
  private func followPointer(_ event: WaylandEvent.Content) -> Bool {
    switch event {
    case .pointerEntered(let serial, let surface, let x, let y):
      if let pointer { wl_pointer_set_cursor(pointer.raw, serial, nil, 0, 0) }
      mouse = Contact(surface: surface, x: x, y: y)
      return false
    case .left: mouse = nil
    case .pointerMoved(let x, let y):
      mouse?.x = x
      mouse?.y = y
    case .button(let code, let isDown) where code == BTN_LEFT: mouse?.isDown = isDown
    default: return false
    }
    return true
  }

  private func followFinger(_ event: WaylandEvent.Content) -> Bool {
    switch event {
    case .fingerDown(let id, let surface, let x, let y) where finger == nil:
      finger = (id, Contact(surface: surface, x: x, y: y, isDown: true))
    case .fingerMoved(let id, let x, let y) where id == finger?.id:
      finger?.contact.x = x
      finger?.contact.y = y
    case .fingerUp(let id) where id == finger?.id: finger?.contact.isDown = false
    case .left: finger = nil
    default: return false
    }
    return true
  }
}
