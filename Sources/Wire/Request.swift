import Model
import System

/// The version of the socket's messages that this build speaks. Version 1 has no greeting.
package let protocolVersion: UInt8 = 2

/// A message to a listener's socket. docs/socket.md gives the bytes.
///
/// A listener from an initramfs may meet a client of a later release, and the reverse. So a
/// message only ever grows at its end, and a reader skips the kinds and the endings that it does
/// not know.
package enum Request: Equatable {
  /// The moment at which a client wants its request to confirm answered.
  package enum Confirmation: UInt8 {
    /// The listener has read all that the client sent.
    case read = 0
    /// All that the client sent is on screen.
    case shown = 1
  }

  /// When a client wants to be told the state.
  package enum StatusTime: UInt8 {
    case now = 0
    /// The listener answers once the state differs from what this client was last told.
    case afterChange = 1
  }

  /// When an event happened, by the sender's monotonic clock.
  package struct Stamp: Equatable {
    package let sentAt: Seconds
    /// How old the event was when it was sent.
    package let age: Seconds

    package init(sentAt: Seconds, age: Seconds) {
      self.sentAt = sentAt
      self.age = age
    }
  }

  private enum Tag: UInt8 {
    case lines = 1
    case confirm = 2
    case event = 3
    case greeting = 4
    case facts = 5
    case status = 6
    case screenshot = 7
    case ask = 8
  }

  /// Whole lines, to be read with the listener's `--format` and `--total`.
  case lines([UInt8])
  /// Asks for a `Response.confirmed`.
  case confirm(Confirmation)
  case event(Event, Stamp? = nil)
  case greeting(Identity, sentAt: Seconds)
  /// What an earlier listener told this client.
  case facts(SharedFacts)
  /// Asks for the state, which comes as `Response.status`.
  case status(StatusTime)
  /// Asks for a picture, which comes as `Response.picture`. A size of 0x0 stands for the screen's.
  case screenshot(width: Int, height: Int)
  /// Puts a question, whose end comes as an `Answer`. The asker's terminal may be passed along.
  case ask(Question)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .lines(let bytes): return [Tag.lines.rawValue] + bytes
    case .confirm(let kind): return [Tag.confirm.rawValue, kind.rawValue]
    case .status(let time): return [Tag.status.rawValue, time.rawValue]
    case .ask(let question):
      wire.byte(Tag.ask.rawValue)
      question.write(to: &wire)
    case .screenshot(let width, let height):
      wire.byte(Tag.screenshot.rawValue)
      wire.integer(Int64(width))
      wire.integer(Int64(height))
    case .event(let event, let stamp):
      wire.byte(Tag.event.rawValue)
      event.write(to: &wire)
      guard let stamp else { break }
      wire.number(stamp.sentAt)
      wire.number(stamp.age)
      wire.flag(event.isCaption)
      if case .progress(let position, _) = event { wire.optionalCount(position.totalBytes) }
    case .greeting(let identity, let sentAt):
      wire.byte(Tag.greeting.rawValue)
      wire.byte(protocolVersion)
      wire.byte(identity.role.rawValue)
      wire.number(sentAt)
      wire.integer(Int64(identity.process))
      wire.byte(UInt8(clamping: identity.ancestors.count))
      for ancestor in identity.ancestors { wire.integer(Int64(ancestor)) }
    case .facts(let facts):
      wire.byte(Tag.facts.rawValue)
      facts.write(to: &wire)
    }
    return wire.bytes
  }

  /// Reads a request. Returns nil if its kind is unknown, or if it is cut short or invalid.
  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    let request: Request? =
      switch Tag(rawValue: wire.byte()) {
      case .lines: .lines(Array(wire.remainder()))
      case .confirm: Confirmation(rawValue: wire.byte()).map { .confirm($0) }
      case .event: Request.readEvent(from: &wire)
      case .greeting: Request.readGreeting(from: &wire)
      case .ask: Question(from: &wire).map { .ask($0) }
      case .facts: .facts(SharedFacts(from: &wire))
      case .status: StatusTime(rawValue: wire.byte()).map { .status($0) }
      case .screenshot:
        .screenshot(width: Int(clamping: wire.integer()), height: Int(clamping: wire.integer()))
      case nil: nil
      }
    guard let request, wire.isIntact else { return nil }
    self = request
  }

  private static func readEvent(from wire: inout WireReader) -> Request? {
    guard let event = Event.read(from: &wire) else { return nil }
    // An event from a script, or from a client of version 1, ends here.
    guard !wire.isAtEnd else { return .event(event) }
    let stamp = Stamp(sentAt: wire.seconds(), age: wire.seconds())
    let isCaption = wire.flag()
    if isCaption, case .message(let text) = event { return .event(.caption(text), stamp) }
    guard case .progress(var position, let text) = event else { return .event(event, stamp) }
    position.totalBytes = wire.optionalCount()
    return .event(.progress(position, text), stamp)
  }

  private static func readGreeting(from wire: inout WireReader) -> Request? {
    // The first byte is the client's version, on which no answer depends.
    _ = wire.byte()
    let role = Identity.Role(rawValue: wire.byte()) ?? .script
    let sentAt = wire.seconds()
    let process = Int32(clamping: wire.integer())
    let ancestorCount = wire.byte()
    let ancestors = (0..<ancestorCount).map { _ in Int32(clamping: wire.integer()) }
    return .greeting(Identity(role: role, process: process, ancestors: ancestors), sentAt: sentAt)
  }
}

extension Event {
  fileprivate var isCaption: Bool {
    if case .caption = self { true } else { false }
  }
}
