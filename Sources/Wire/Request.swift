import Model
import System

/// A message to a listener's socket.
///
/// docs/socket.md gives the bytes that any program may use, and those never change. The greeting
/// and the stamp of an event are vitrine's own, and may change in any release.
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

  /// Where an event stands in its feeder's report, and when it happened by that feeder's clock.
  package struct Stamp: Equatable {
    package let serial: Int64
    package let sentAt: Seconds
    /// How old the event was when it was sent.
    package let age: Seconds

    package init(serial: Int64, sentAt: Seconds, age: Seconds) {
      self.serial = serial
      self.sentAt = sentAt
      self.age = age
    }
  }

  /// The first byte of a request. Those about questions are in `AskRequest` and `Answer`.
  package enum Tag: UInt8 {
    case lines = 1
    case confirm = 2
    case event = 3
    case status = 6
    case screenshot = 7
    case greeting = 10
  }

  /// Whole lines, to be read with the listener's `--format` and `--total`.
  case lines([UInt8])
  /// Asks for a `Response.confirmed`.
  case confirm(Confirmation)
  case event(Event, Stamp? = nil)
  /// On the socket, a directive has the form of an event.
  case directive(Directive)
  case greeting(Greeting)
  /// Asks for the state, which comes as `Response.status`.
  case status(StatusTime)
  /// Asks for a picture, which comes as `Response.picture`. A size of 0x0 stands for the screen's.
  case screenshot(width: Int, height: Int)

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .lines(let bytes): return [Tag.lines.rawValue] + bytes
    case .confirm(let kind): return [Tag.confirm.rawValue, kind.rawValue]
    case .status(let time): return [Tag.status.rawValue, time.rawValue]
    case .screenshot(let width, let height):
      wire.byte(Tag.screenshot.rawValue)
      wire.integer(Int64(width))
      wire.integer(Int64(height))
    case .directive(let directive):
      wire.byte(Tag.event.rawValue)
      switch directive {
      case .quit: wire.head(.quit)
      case .release(let connector): wire.head(.release, connector)
      }
    case .event(let event, let stamp):
      wire.byte(WireWriter.eventRequest)
      wire.event(event)
      guard let stamp else { break }
      wire.number(stamp.sentAt)
      wire.number(stamp.age)
      wire.flag(event.totalBytes != nil)
      wire.optionalCount(event.totalBytes)
      wire.integer(stamp.serial)
    case .greeting(let greeting):
      wire.byte(Tag.greeting.rawValue)
      greeting.write(to: &wire)
    }
    return wire.bytes
  }

  /// Reads a request, or throws what is wrong with it. Only the events of a feeder have stamps, and
  /// any other bytes after a request are passed over.
  package init(from wire: inout WireReader, isFromFeeder: Bool = false) throws(Failure) {
    let first = wire.byte()
    let request: Request?
    switch Tag(rawValue: first) {
    case .lines: request = .lines(Array(wire.remainder()))
    case .confirm: request = Confirmation(rawValue: wire.byte()).map { .confirm($0) }
    case .event: request = try Request.readEvent(from: &wire, isStamped: isFromFeeder)
    case .greeting: request = .greeting(Greeting(from: &wire))
    case .status: request = StatusTime(rawValue: wire.byte()).map { .status($0) }
    case .screenshot:
      request = .screenshot(
        width: Int(clamping: wire.integer()), height: Int(clamping: wire.integer()))
    case nil: throw Failure("there is no request \(first)")
    }
    guard wire.isIntact else { throw Failure("a request \(first) is shorter than its fields") }
    guard let request else { throw Failure("a request \(first) has a field that is not valid") }
    self = request
  }

  private static func readEvent(from wire: inout WireReader, isStamped: Bool) throws(Failure)
    -> Request
  {
    let tag = wire.byte()
    if tag == EventTag.quit.rawValue { return .directive(.quit) }
    if tag == EventTag.release.rawValue {
      return .directive(.release(connector: wire.optionalText() ?? ""))
    }
    var event = try wire.event(tagged: tag)
    guard isStamped else { return .event(event) }
    let sentAt = wire.seconds()
    let age = wire.seconds()
    let hasTotal = wire.flag()
    let total = wire.optionalCount()
    if hasTotal { event.totalBytes = total }
    return .event(event, Stamp(serial: wire.integer(), sentAt: sentAt, age: age))
  }
}

extension Event {
  /// The total of a value, for which the public form of an event has no field.
  fileprivate var totalBytes: Int64? {
    get { if case .progress(let position) = change { position.totalBytes } else { nil } }
    set {
      guard case .progress(var position) = change else { return }
      position.totalBytes = newValue
      self = rowID.map { .row(id: $0, .progress(position), text) } ?? .progress(position, text)
    }
  }
}
