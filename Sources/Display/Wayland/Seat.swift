/// A group of input devices. vitrine uses it only to hide the cursor over its windows.
struct Seat {
  /// The number by which the registry knows it.
  let name: UInt32
  private let seat: WlSeat
  private var pointer: WlPointer?

  init(name: UInt32, seat: WlSeat) {
    self.name = name
    self.seat = seat
  }

  mutating func receive(_ event: WaylandEvent) {
    if case .capabilities(let capabilities) = seat.decode(event) {
      pointer = capabilities.contains(.pointer) ? pointer ?? seat.getPointer() : nil
    }
    if case .enter(let serial, _, _, _) = pointer?.decode(event) {
      pointer?.setCursor(serial: serial, surface: nil, hotspotX: 0, hotspotY: 0)
    }
  }
}
