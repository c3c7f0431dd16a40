import Model

/// The first byte of an event. A number that has been released never changes its meaning.
private enum EventTag: UInt8 {
  case progress = 0
  case amount = 1
  case message = 2
  case title = 3
  case enter = 4
  case busy = 5
  case done = 6
  case fail = 7
  case info = 8
  case image = 9
  case log = 10
  case hide = 11
  case show = 12
  case reset = 13
  case quit = 14
  case release = 15
  case commandStarted = 16
  case commandSucceeded = 17
  case commandFailed = 18
}

// Every event is its tag, an optional text, and then whatever else it holds.
extension Event {
  /// A caption is written as a message, which is the nearest that version 1 has.
  func write(to wire: inout WireWriter) {
    func put(_ tag: EventTag, _ text: String? = nil) {
      wire.byte(tag.rawValue)
      wire.optionalText(text)
    }
    switch self {
    case .progress(let position, let text):
      put(.progress, text)
      wire.number(position.value)
      wire.number(position.share)
      wire.integer(position.bytes ?? -1)
    case .amount(let bytes):
      put(.amount)
      wire.integer(bytes)
    case .message(let text), .caption(let text): put(.message, text)
    case .title(let text): put(.title, text)
    case .enter(let span, let text):
      put(.enter, text)
      wire.span(span)
    case .busy(let text): put(.busy, text)
    case .done(let text): put(.done, text)
    case .fail(let text): put(.fail, text)
    case .info(let name, let text):
      put(.info, name)
      wire.text(text)
    case .image(let path): put(.image, path)
    case .log(let line): put(.log, line)
    case .hide: put(.hide)
    case .show: put(.show)
    case .reset: put(.reset)
    case .quit: put(.quit)
    case .release(let connector): put(.release, connector)
    case .commandStarted: put(.commandStarted)
    case .commandSucceeded: put(.commandSucceeded)
    case .commandFailed(let status, let text, let lines):
      put(.commandFailed, text)
      wire.integer(Int64(status))
      wire.texts(lines)
    }
  }

  static func read(from wire: inout WireReader) -> Event? {
    guard let tag = EventTag(rawValue: wire.byte()) else { return nil }
    let text = wire.optionalText()
    let words = text ?? ""
    switch tag {
    case .progress:
      return .progress(
        Position(wire.number(), share: wire.number(), bytes: wire.optionalCount()), text)
    case .amount: return wire.optionalCount().map { .amount($0) }
    case .message: return .message(words)
    case .title: return .title(words)
    case .enter: return wire.span().map { .enter($0, text) }
    case .busy: return .busy(text)
    case .done: return .done(text)
    case .fail: return .fail(text)
    case .info:
      return .info(
        name: words.displayable(limit: Limits.infoRow), text: wire.text(limit: Limits.infoRow))
    case .image: return .image(path: words)
    case .log: return .log(words.displayable(limit: Limits.logLine))
    case .hide: return .hide
    case .show: return .show
    case .reset: return .reset
    case .quit: return .quit
    case .release: return .release(connector: words)
    case .commandStarted: return .commandStarted
    case .commandSucceeded: return .commandSucceeded
    case .commandFailed:
      let status = Int(UInt8(truncatingIfNeeded: wire.integer()))
      return .commandFailed(
        status: status, text, lastLines: wire.texts(atMost: Limits.failureLines))
    }
  }
}

extension SharedFacts {
  func write(to wire: inout WireWriter) {
    wire.span(span)
    wire.number(spanChangedAt)
    wire.number(clearedAt)
    wire.number(resetAt)
    wire.flag(failure != nil)
    guard let failure else { return }
    wire.number(failure.time)
    wire.number(failure.overall)
    wire.text(failure.message)
    wire.integer(Int64(failure.exitStatus ?? -1))
    wire.texts(failure.lastLines)
  }

  init(from wire: inout WireReader) {
    self.init()
    span = wire.span()
    spanChangedAt = wire.seconds()
    clearedAt = wire.seconds()
    resetAt = wire.seconds()
    guard wire.flag() else { return }
    failure = ShownFailure(
      time: wire.seconds(), overall: wire.number().asShare, message: wire.text(),
      exitStatus: wire.optionalCount().map { Int(UInt8(clamping: $0)) },
      lastLines: wire.texts(atMost: Limits.failureLines))
  }
}
