import Model
import System

// The messages between a session and its renderer. The renderer is a fork of the same program, so
// these may change freely from one release to the next.

/// What stays on screen after vitrine.
package enum ExitPolicy: UInt8 {
  case restore
  case keep
  case blank
}

/// What a renderer has done to a virtual terminal, so that the session can undo it after a crash.
package struct ConsoleClaim: Equatable {
  package let number: Int
  /// The bits that it cleared in the terminal's local and input modes.
  package var clearedLocalModes: UInt32 = 0
  package var clearedInputModes: UInt32 = 0

  package init(number: Int) { self.number = number }
}

/// What a renderer has found to draw on.
package struct DisplayReport: Equatable {
  package enum Presence: UInt8 {
    case present
    case missing
    /// Another program is DRM master.
    case taken
  }

  package let presence: Presence
  /// Why there is no display.
  package let reason: String
  package let console: ConsoleClaim?

  package init(_ presence: Presence, reason: String = "", console: ConsoleClaim? = nil) {
    self.presence = presence
    self.reason = reason
    self.console = console
  }
}

/// From the session to its renderer.
package enum Order: Equatable {
  private enum Tag: UInt8 {
    case show
    case ping
    case hurry
    case release
    case finish
  }

  /// Answered with `received` at once, and with `shown` later. A new picture for `@image` is
  /// passed along with it.
  case show(Snapshot)
  /// Answered with `received`.
  case ping
  /// The end is near: the bar has so long to arrive, whatever its animation and frame rate are.
  case hurry(within: Seconds)
  /// Hand over the card of this connector. Answered with `released`.
  case release(connector: String)
  /// Answered with `finished`.
  case finish(ExitPolicy)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .show(let snapshot):
      wire.byte(Tag.show.rawValue)
      snapshot.write(to: &wire)
    case .ping: wire.byte(Tag.ping.rawValue)
    case .hurry(let limit):
      wire.byte(Tag.hurry.rawValue)
      wire.number(limit)
    case .release(let connector):
      wire.byte(Tag.release.rawValue)
      wire.text(connector)
    case .finish(let policy):
      wire.byte(Tag.finish.rawValue)
      wire.byte(policy.rawValue)
    }
    return wire.bytes
  }

  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .show:
      guard let snapshot = Snapshot(from: &wire) else { return nil }
      self = .show(snapshot)
    case .ping: self = .ping
    case .hurry: self = .hurry(within: wire.seconds())
    case .release: self = .release(connector: wire.text())
    case .finish: self = .finish(ExitPolicy(rawValue: wire.byte()) ?? .restore)
    case nil: return nil
    }
  }
}

/// From a renderer to its session.
package enum Reply: Equatable {
  private enum Tag: UInt8 {
    case received
    case shown
    case displays
    case released
    case finished
  }

  case received
  /// This snapshot, or a later one, is on screen and has had the time to come to rest.
  case shown(serial: Int64)
  case displays(DisplayReport)
  /// The devices that it gave up. There are none where no screen has that name.
  case released(devices: [String])
  /// With `keepsPicture`, the process stays until a successor shows something.
  case finished(statistics: String, keepsPicture: Bool)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .received: wire.byte(Tag.received.rawValue)
    case .shown(let serial):
      wire.byte(Tag.shown.rawValue)
      wire.integer(serial)
    case .displays(let report):
      wire.byte(Tag.displays.rawValue)
      wire.byte(report.presence.rawValue)
      wire.text(report.reason.displayable())
      wire.integer(Int64(report.console?.number ?? 0))
      wire.integer(Int64(report.console?.clearedLocalModes ?? 0))
      wire.integer(Int64(report.console?.clearedInputModes ?? 0))
    case .released(let devices):
      wire.byte(Tag.released.rawValue)
      wire.texts(devices)
    case .finished(let statistics, let keepsPicture):
      wire.byte(Tag.finished.rawValue)
      wire.text(statistics)
      wire.flag(keepsPicture)
    }
    return wire.bytes
  }

  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .received: self = .received
    case .shown: self = .shown(serial: wire.integer())
    case .displays:
      let presence = DisplayReport.Presence(rawValue: wire.byte()) ?? .missing
      let reason = wire.text()
      var claim = ConsoleClaim(number: Int(clamping: wire.integer()))
      claim.clearedLocalModes = UInt32(clamping: wire.integer())
      claim.clearedInputModes = UInt32(clamping: wire.integer())
      self = .displays(
        DisplayReport(presence, reason: reason, console: claim.number > 0 ? claim : nil))
    case .released: self = .released(devices: wire.paths())
    case .finished: self = .finished(statistics: wire.text(), keepsPicture: wire.flag())
    case nil: return nil
    }
  }
}
