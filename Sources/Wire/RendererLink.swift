import Model
import System

// These are the messages between a session and its renderer. The renderer is a fork of the same
// program, so they may change freely from one release to the next.

/// What stays on screen after vitrine has finished.
package enum ExitPolicy: UInt8 {
  /// The console comes back.
  case restore
  /// The last picture stays.
  case keep
  case blank
  /// The last picture stays long enough to read a failure, and then the console comes back.
  case linger
}

/// A message from the session to its renderer.
package enum Order: Equatable {
  private enum Tag: UInt8 {
    case show
    case ping
    case hurry
    case release
    case finish
  }

  /// Shows this state. The renderer replies with `received` at once, and with `shown` later. A new
  /// picture for `@image` is passed along with the message. It is indirect so that the other orders,
  /// which the session compares in every turn, stay small.
  indirect case show(Snapshot)
  /// Asks whether the renderer is alive. It replies with `received`.
  case ping
  /// The bar must arrive at its value within this time, whatever its animation and frame rate are,
  /// because the end is near.
  case hurry(within: Seconds)
  /// Hands over the card of this connector. The renderer replies with `released`.
  case release(connector: String)
  /// Gives the display back. The renderer replies with `finished`.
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

  /// Reads an order. Returns nil if its kind is unknown or its snapshot is damaged.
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

/// A message from a renderer to its session.
package enum Reply: Equatable {
  private enum Tag: UInt8 {
    case received
    case shown
    case displays
    case released
    case finished
    case switchedAway
    case targets
    case input
  }

  /// The renderer has read a `show` or a `ping`.
  case received
  /// This snapshot, or a later one, is on screen and has had the time to come to rest.
  case shown(serial: Int64)
  /// What the renderer draws on has changed.
  case displays(DisplayReport)
  /// The renderer has given up these devices. The list is empty if no screen has the name that was
  /// asked for.
  case released(devices: [String])
  /// The renderer has stopped drawing. With `keepsPicture`, its process stays until a successor
  /// shows something.
  case finished(statistics: String, keepsPicture: Bool)
  /// Another virtual terminal has got the display.
  case switchedAway
  /// A prompt is on the screen with these targets. Nil means that none can be seen.
  case targets(TargetMap?)
  /// A compositor has told of this input while that prompt was visible, or while none was.
  case input(UserInput, prompt: Int64?)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .received: wire.byte(Tag.received.rawValue)
    case .shown(let serial):
      wire.byte(Tag.shown.rawValue)
      wire.integer(serial)
    case .displays(let report):
      wire.byte(Tag.displays.rawValue)
      report.write(to: &wire)
    case .released(let devices):
      wire.byte(Tag.released.rawValue)
      wire.texts(devices)
    case .finished(let statistics, let keepsPicture):
      wire.byte(Tag.finished.rawValue)
      wire.text(statistics)
      wire.flag(keepsPicture)
    case .switchedAway: wire.byte(Tag.switchedAway.rawValue)
    case .targets(let map):
      wire.byte(Tag.targets.rawValue)
      map?.write(to: &wire)
    case .input(let input, let prompt):
      wire.byte(Tag.input.rawValue)
      input.write(to: &wire)
      wire.optionalCount(prompt)
    }
    return wire.bytes
  }

  /// Reads a reply. Returns nil if its kind is unknown.
  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .received: self = .received
    case .shown: self = .shown(serial: wire.integer())
    case .displays: self = .displays(DisplayReport(from: &wire))
    case .released: self = .released(devices: wire.paths())
    case .finished: self = .finished(statistics: wire.text(), keepsPicture: wire.flag())
    case .switchedAway: self = .switchedAway
    case .targets: self = .targets(wire.isAtEnd ? nil : TargetMap(from: &wire))
    case .input: self = .input(UserInput(from: &wire), prompt: wire.optionalCount())
    case nil: return nil
    }
  }
}
