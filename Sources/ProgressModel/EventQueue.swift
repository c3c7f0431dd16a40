/// Events that wait for a slow reader. It keeps their effect and not their number, in bounded room.
package struct EventQueue {
  package static let capacity = 256

  package private(set) var events: [Event] = []

  package init() {}

  package mutating func removeFirst() { events.removeFirst() }

  package mutating func append(_ event: Event) {
    if case .progress(let position, let text?) = event {
      append(.message(text))
      return append(.progress(position))
    }
    // Any other event may freeze or use what came before it, so nothing is dropped past one.
    var (index, alike, earliest) = (events.count, 0, 0)
    while index > 0, let kind = events[index - 1].passingKind {
      index -= 1
      if kind == event.passingKind { (alike, earliest) = (alike + 1, index) }
    }
    if alike >= (event.passingKind == .log ? Limits.logLines : 1) { events.remove(at: earliest) }
    if events.count >= EventQueue.capacity { events.removeFirst() }
    events.append(event)
  }
}

extension Event {
  fileprivate enum PassingKind { case progress, amount, message, log }

  /// The kinds in which a later event makes an earlier one pointless.
  fileprivate var passingKind: PassingKind? {
    switch self {
    case .progress: .progress
    case .amount: .amount
    case .message: .message
    case .log: .log
    default: nil
    }
  }
}
