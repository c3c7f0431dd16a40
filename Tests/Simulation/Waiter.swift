import Model
import System
import Wire

/// A `vitrine send` that has sent one request, and may be waiting for it to be shown.
final class Waiter {
  let request: Request
  let sentAt: Seconds
  let connection: Connection
  /// The refusals in the listener's confirmation, or nil until that has come.
  private(set) var answer: String?

  /// Connects and sends the request, or returns nil if there is no listener. Without `waits`, the
  /// client leaves a letter and goes at once, as `send` does with a listener that is slow.
  init?(_ request: Request, from origin: Identity.Origin, waits: Bool, in world: World) {
    let now = world.stage.now
    let greeting = Greeting(job: nil, Identity(.script, origin: origin), process: 1, sentAt: now)
    let requests: [Request] = [.greeting(greeting), request]
    let opened = world.host?.connect()
    if !waits, case .event = request {
      world.machine.mailbox.append(Machine.Mail(bytes: Letter.bytes(of: requests), copyOf: opened))
    }
    guard let opened else { return nil }
    self.request = request
    connection = opened
    sentAt = now
    connection.requests = (requests + [.confirm(waits ? .shown : .read)]).map { $0.bytes }
    connection.isClosedByClient = !waits
    world.host?.notify()
  }

  func readResponses() {
    for bytes in connection.responses {
      if case .confirmed(let refusals) = Response(bytes[...]) { answer = refusals }
    }
    connection.responses = []
  }
}
