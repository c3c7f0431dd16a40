/// A `vitrine send` that has sent one event, and may be waiting for it to be shown.
final class Waiter {
  let event: Event
  let sentAt: Seconds
  let connection: Connection
  /// The refusals in the listener's confirmation, or nil until that has come.
  private(set) var answer: [Refusal]?

  /// Connects and sends the event, or returns nil if there is no listener. Without `waits`, the
  /// client leaves at once, as `send` does with a listener that is slow.
  init?(_ event: Event, waits: Bool, to host: Host?, at now: Seconds) {
    guard let host, let connection = host.connect() else { return nil }
    self.event = event
    self.connection = connection
    sentAt = now
    let requests: [Request] = [
      .greeting(Identity(role: .script), sentAt: now), .event(event),
      .confirm(waits ? .shown : .read),
    ]
    connection.requests = requests.map { $0.bytes }
    connection.isClosedByClient = !waits
    host.notify()
  }

  func readResponses() {
    for bytes in connection.responses {
      if case .confirmed(let refusals) = Response(bytes[...]) { answer = refusals }
    }
    connection.responses = []
  }
}
