import Model
import System

// `WireWriter.event` writes what is read here. What is malformed or past a limit is refused with
// its cause, as the same mistake in a line is.
extension WireReader {
  /// Reads the event whose first byte was `tag`.
  mutating func event(tagged tag: UInt8) throws(Failure) -> Event {
    let text = optionalText()
    if let label = Label(rawValue: tag) { return try WireReader.label(label, text ?? "") }
    switch try known(tag) {
    case .info:
      let name = (text ?? "").displayable()
      let value = self.text()
      guard name.utf8.count + value.utf8.count <= Limits.infoRow else {
        throw Failure(Limits.infoRowTooLong)
      }
      return .info(name: name, text: value)
    case .log: return .log((text ?? "").displayable(limit: Limits.logLine))
    case .notice: return .notice(text)
    case .mark: return .mark(text ?? "")
    case .hide: return .visibility(isHidden: true)
    case .show: return .visibility(isHidden: false)
    case .reset: return .reset
    case .selectTask:
      // The lines after a mistaken ID must not go to the row before it.
      let id = self.text().displayable()
      let isValid = id.utf8.count <= Limits.taskID
      if !isValid { complaint = Limits.taskIDTooLong }
      return .selectTask(id: isValid ? id : TaskRouter.refusedID, name: text)
    case .inTask: return try event(inRow: (text ?? "").displayable())
    case .progress, .amount, .stored, .waiting, .message, .enter, .busy, .done, .fail, .skip,
      .commandStarted,
      .commandSucceeded, .commandFailed, .plan, .begin, .quit, .release:
      let change = try change(try known(tag))
      return .work(change, change == .message ? text ?? "" : text)
    }
  }

  private mutating func event(inRow id: String) throws(Failure) -> Event {
    let tag = try known(byte())
    let text = optionalText()
    let problem =
      id.isEmpty
      ? "a task's ID is empty" : id.utf8.count > Limits.taskID ? Limits.taskIDTooLong : nil
    if let problem {
      guard tag == .fail || tag == .commandFailed else { throw Failure(problem) }
      // A failure for which there is no row must not be lost.
      complaint = problem
      return .fail(text)
    }
    if tag == .begin { return .begin(id: id, name: text) }
    if tag == .plan {
      let weight = number()
      return .plan(id: id, weight: weight >= 0 ? min(weight, Limits.taskWeight) : nil, name: text)
    }
    let change = try change(tag)
    return .row(id: id, change, change == .message ? text ?? "" : text)
  }

  /// Reads the fields of a change, which follow its tag and its text.
  mutating func change(_ tag: EventTag) throws(Failure) -> Change {
    switch tag {
    case .progress: return .progress(Position(number(), share: number(), bytes: optionalCount()))
    case .amount:
      guard let bytes = optionalCount() else { throw Failure("an amount of bytes is negative") }
      return .amount(bytes)
    case .enter:
      guard let span = span() else { throw Failure("a step or span does not lie within the bar") }
      return .enter(span)
    case .stored:
      let bytes = optionalCount() ?? 0
      let share = number()
      let position = Position(share, bytes: bytes, totalBytes: optionalCount())
      return .stored(bytes: bytes, share: share < 0 ? nil : position)
    case .waiting: return .waiting
    case .message: return .message
    case .busy: return .busy
    case .done: return .done
    case .fail: return .fail
    case .skip: return .skip
    case .commandStarted: return .commandStarted
    case .commandSucceeded: return .commandSucceeded
    case .commandFailed:
      let status = Int(UInt8(truncatingIfNeeded: integer()))
      return .commandFailed(status: status, lastLines: texts(atMost: Limits.failureLines))
    case .plan, .begin: throw Failure("the event \(tag.rawValue) must be inside the event 21")
    case .info, .log, .notice, .mark, .hide, .show, .reset, .quit, .release, .selectTask, .inTask:
      throw Failure("the event \(tag.rawValue) cannot go to a row")
    }
  }

  func known(_ tag: UInt8) throws(Failure) -> EventTag {
    if let known = EventTag(rawValue: tag) { return known }
    let isLabel = Label(rawValue: tag) != nil
    throw Failure(isLabel ? "the event \(tag) cannot go to a row" : "there is no event \(tag)")
  }

  private static func label(_ label: Label, _ text: String) throws(Failure) -> Event {
    guard label != .qrCode || text.utf8.count <= Limits.qrCodeBytes else {
      throw Failure(Limits.qrCodeTooLong)
    }
    return .label(label, text)
  }
}
