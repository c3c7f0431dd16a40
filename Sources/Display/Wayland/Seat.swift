import CSystem
import Model
import System

/// A group of input devices. The compositor's cursor is always hidden over our windows, and the
/// keyboard and the touchscreen are asked for only once there is a prompt.
final class Seat {
  /// A finger or the pointer, and the surface that it is on.
  private struct Contact {
    let surface: WaylandObjectID
    var x: Double
    var y: Double
    var isDown = false
  }

  /// Returns where a point of a surface lies on the screen that takes touches, or nil if the
  /// surface is on another.
  typealias Locate = (WaylandObjectID, _ x: Double, _ y: Double) -> Spot?

  /// The number by which the registry knows it.
  let name: UInt32
  private(set) var keyboard: WaylandKeyboard?
  private let seat: WlSeat
  private var capabilities: WlSeat.Capability = []
  private var pointer: WlPointer?
  private var touch: WlTouch?
  private var mouse: Contact?
  /// The first finger that came down, which is followed until it is lifted.
  private var finger: (id: Int, contact: Contact)?

  init(name: UInt32, seat: WlSeat) {
    self.name = name
    self.seat = seat
  }

  var needsKeysOnScreen: Bool {
    capabilities.contains(.touch)
      || (capabilities.contains(.pointer) && !capabilities.contains(.keyboard))
  }

  func takeDevices() {
    if keyboard == nil && capabilities.contains(.keyboard) {
      keyboard = WaylandKeyboard(seat.getKeyboard())
    }
    if touch == nil && capabilities.contains(.touch) { touch = seat.getTouch() }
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
      pointer = offered.contains(.pointer) ? pointer ?? seat.getPointer() : nil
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
    if let pointing = pointer?.decode(event), follow(pointing) { report(mouse, isFinger: false) }
    guard let touching = touch?.decode(event), follow(touching) else { return }
    report(finger?.contact, isFinger: true)
    if finger?.contact.isDown == false { finger = nil }
  }

  /// Returns whether there is something to report.
  private func follow(_ event: WlPointer.Event) -> Bool {
    switch event {
    case .enter(let serial, let surface, let x, let y):
      pointer?.setCursor(serial: serial, surface: nil, hotspotX: 0, hotspotY: 0)
      mouse = Contact(surface: surface, x: x, y: y)
      return false
    case .leave: mouse = nil
    case .motion(_, let x, let y):
      mouse?.x = x
      mouse?.y = y
    case .button(_, _, let button, let state):
      guard button == BTN_LEFT else { return false }
      mouse?.isDown = state != 0
    }
    return true
  }

  private func follow(_ event: WlTouch.Event) -> Bool {
    switch event {
    case .down(_, _, let surface, let id, let x, let y) where finger == nil:
      finger = (id, Contact(surface: surface, x: x, y: y, isDown: true))
    case .motion(_, let id, let x, let y) where id == finger?.id:
      finger?.contact.x = x
      finger?.contact.y = y
    case .up(_, _, let id) where id == finger?.id: finger?.contact.isDown = false
    case .cancel: finger = nil
    default: return false
    }
    return true
  }
}
