import ProgressModel
import System

/// What stays on screen after vitrine.
package enum ExitPolicy: UInt8 { case restore, keep, blank }

/// From the process that reads input to its renderer.
package enum Order {
  /// To be answered with `received` at once, and with `shown` when it is on screen.
  case show(ProgressState, serial: Int64)
  /// Hand over a connector's card, or with no name everything; answered with `released`.
  case release(connector: String)
  /// Answered with `finished`.
  case finish(ExitPolicy)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .show(let state, let serial):
      wire.byte(0)
      wire.integer(serial)
      state.write(to: &wire)
    case .release(let connector):
      wire.byte(1)
      wire.text(connector)
    case .finish(let policy):
      wire.byte(2)
      wire.byte(policy.rawValue)
    }
    return wire.bytes
  }

  init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch wire.byte() {
    case 0:
      let serial = wire.integer()
      guard let state = ProgressState(from: &wire) else { return nil }
      self = .show(state, serial: serial)
    case 1: self = .release(connector: wire.text())
    default: self = .finish(ExitPolicy(rawValue: wire.byte()) ?? .restore)
    }
  }
}

/// From the renderer.
package struct Reply {
  package enum Kind: UInt8 {
    /// `number` is the serial.
    case received, shown
    /// `number` is the virtual terminal that it has taken, or 0; `text` why it has no display.
    case displays
    /// `text` is what went wrong, if anything.
    case released
    /// `text` is the statistics; `number` is 1 if it stays to keep the picture up.
    case finished
  }

  package let kind: Kind
  package var number: Int64 = 0
  package var text = ""

  var bytes: [UInt8] {
    var wire = WireWriter()
    wire.byte(kind.rawValue)
    wire.integer(number)
    wire.text(text)
    return wire.bytes
  }

  init(_ kind: Kind, number: Int64 = 0, text: String = "") {
    (self.kind, self.number, self.text) = (kind, number, text)
  }

  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    guard let kind = Kind(rawValue: wire.byte()) else { return nil }
    self.init(kind, number: wire.integer(), text: wire.text())
  }
}
