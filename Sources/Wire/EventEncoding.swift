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
  case qrCode = 19
  case selectTask = 20
  case inTask = 21
  case plan = 22
  case begin = 23
  case skip = 24
}

// On the wire, every event is its tag, an optional text, and then whatever else it holds.
extension Event {
  /// Writes this event. A caption is written as a message, which is the nearest thing that version
  /// 1 has.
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
      wire.optionalCount(position.bytes)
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
    case .qrCode(let text): put(.qrCode, text)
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
    case .selectTask(let id, let text):
      put(.selectTask, text)
      wire.text(id)
    case .inTask(let id, let inner):
      put(.inTask, id)
      inner.write(to: &wire)
    case .plan(let weight, let text):
      put(.plan, text)
      wire.number(weight ?? -1)
    case .begin(let text): put(.begin, text)
    case .skip(let text): put(.skip, text)
    }
  }

  /// Reads an event. Returns nil if its tag is unknown, or if its amount or span is invalid.
  static func read(from wire: inout WireReader, isInTask: Bool = false) -> Event? {
    guard let tag = EventTag(rawValue: wire.byte()) else { return nil }
    let text = wire.optionalText()
    let textOrEmpty = text ?? ""
    switch tag {
    case .progress:
      return .progress(
        Position(wire.number(), share: wire.number(), bytes: wire.optionalCount()), text)
    case .amount: return wire.optionalCount().map { .amount($0) }
    case .message: return .message(textOrEmpty)
    case .title: return .title(textOrEmpty)
    case .enter: return wire.span().map { .enter($0, text) }
    case .busy: return .busy(text)
    case .done: return .done(text)
    case .fail: return .fail(text)
    case .info:
      let name = textOrEmpty.displayable(limit: Limits.infoRow)
      return .info(name: name, text: wire.text(limit: Limits.infoRow))
    case .image: return .image(path: textOrEmpty)
    case .qrCode: return textOrEmpty.utf8.count <= Limits.qrCodeBytes ? .qrCode(textOrEmpty) : nil
    case .log: return .log(textOrEmpty.displayable(limit: Limits.logLine))
    case .hide: return .hide
    case .show: return .show
    case .reset: return .reset
    case .quit: return .quit
    case .release: return .release(connector: textOrEmpty)
    case .commandStarted: return .commandStarted
    case .commandSucceeded: return .commandSucceeded
    case .selectTask: return .selectTask(id: wire.text().displayable(limit: Limits.taskID), text)
    case .inTask:
      guard !isInTask, !textOrEmpty.isEmpty, let inner = read(from: &wire, isInTask: true) else {
        return nil
      }
      return .inTask(id: textOrEmpty.displayable(limit: Limits.taskID), inner)
    case .plan:
      let weight = wire.number()
      return .plan(weight: weight >= 0 ? min(weight, Limits.taskWeight) : nil, text)
    case .begin: return .begin(text)
    case .skip: return .skip(text)
    case .commandFailed:
      let status = Int(UInt8(truncatingIfNeeded: wire.integer()))
      return .commandFailed(
        status: status, text, lastLines: wire.texts(atMost: Limits.failureLines))
    }
  }
}
