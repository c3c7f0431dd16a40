/// A message to a listener's socket.
package enum Request: Equatable {
  /// What a client wants to be told of.
  package enum Confirmation: UInt8 { case read, shown }

  /// Whole lines, for the listener's own decoder.
  case lines([UInt8])
  case event(Event)
  /// The answer is one packet: a zero, and then what went wrong, if anything.
  case confirm(Confirmation)

  /// A listener from an initramfs may meet a client of a later release, so a message never
  /// changes its form, and one that is not known is skipped.
  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .lines(let bytes): return [1] + bytes
    case .confirm(let kind): return [2, kind.rawValue]
    case .event(let event):
      wire.byte(3)
      event.write(to: &wire)
      return wire.bytes
    }
  }

  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    let request: Request? =
      switch wire.byte() {
      case 1: .lines(Array(wire.remainder()))
      case 2: Confirmation(rawValue: wire.byte()).map { .confirm($0) }
      case 3: Event.read(from: &wire).map { .event($0) }
      default: nil
      }
    guard let request, wire.isIntact else { return nil }
    self = request
  }
}

extension Event {
  fileprivate func write(to wire: inout WireWriter) {
    func put(_ tag: UInt8, _ text: String? = nil) {
      wire.byte(tag)
      wire.optionalText(text)
    }
    switch self {
    case .progress(let position, let text):
      put(0, text)
      wire.number(position.value)
      wire.number(position.share)
      wire.integer(position.bytes ?? -1)
    case .amount(let bytes):
      put(1)
      wire.integer(bytes)
    case .message(let text): put(2, text)
    case .title(let text): put(3, text)
    case .enter(let span, let text):
      put(4, text)
      wire.span(span)
    case .busy(let text): put(5, text)
    case .done(let text): put(6, text)
    case .fail(let text): put(7, text)
    case .info(let name, let text):
      put(8, name)
      wire.text(text)
    case .image(let path): put(9, path)
    case .log(let line): put(10, line)
    case .hide: put(11)
    case .show: put(12)
    case .reset: put(13)
    case .quit: put(14)
    case .release(let connector): put(15, connector)
    case .commandStarted: put(16)
    case .commandSucceeded: put(17)
    case .commandFailed(let status, let text, let lines):
      put(18, text)
      wire.integer(Int64(status))
      wire.texts(lines)
    }
  }

  fileprivate static func read(from wire: inout WireReader) -> Event? {
    let (tag, text) = (wire.byte(), wire.optionalText())
    let words = text ?? ""
    switch tag {
    case 0:
      return .progress(
        Position(wire.number(), share: wire.number(), bytes: wire.optionalCount()), text)
    case 1: return wire.optionalCount().map { .amount($0) }
    case 2: return .message(words)
    case 3: return .title(words)
    case 4: return wire.span().map { .enter($0, text) }
    case 5: return .busy(text)
    case 6: return .done(text)
    case 7: return .fail(text)
    case 8:
      return .info(
        name: words.displayable(limit: Limits.infoRow), text: wire.text(limit: Limits.infoRow))
    case 9: return .image(path: words)
    case 10: return .log(words.displayable(limit: Limits.logLine))
    case 11: return .hide
    case 12: return .show
    case 13: return .reset
    case 14: return .quit
    case 15: return .release(connector: words)
    case 16: return .commandStarted
    case 17: return .commandSucceeded
    case 18:
      let status = Int(UInt8(truncatingIfNeeded: wire.integer()))
      return .commandFailed(
        status: status, text, lastLines: wire.texts(atMost: Limits.failureLines))
    default: return nil
    }
  }
}
