import CSystem
import Client
import Model
import System
import Wire

/// A connection over which `status`, `screenshot` or `answer` talks to the listener.
struct Inquiry {
  private let address: ListenerAddress
  private var connection: ListenerConnection

  /// Connects, and makes sure that the listener knows such questions.
  init(_ options: Options) throws(Failure) {
    address = ListenerAddress.find(fifo: options.fifo)
    do throws(Errno) {
      if let lone = try? ListenerConnection(ListenerAddress(fifo: options.fifo).ofLoneQuestion) {
        connection = lone
      } else {
        connection = try ListenerConnection(address)
      }
    } catch {
      let isAbsent = error.code == ENOENT || error.code == ECONNREFUSED
      throw isAbsent
        ? Failure("there is no listener at \(address.fifo)")
        : Failure("cannot reach the listener at \(address.fifo)", error)
    }
    let deadline = monotonicTime() + options.timeout
    ask(.greeting(Identity(role: .script), sentAt: monotonicTime()))
    ask(.confirm(.read))
    // A listener of version 1 passes over the greeting, so its first answer is the confirmation.
    guard case .welcome = try expectResponse(by: deadline) else {
      throw Failure("the listener at \(address.fifo) is of an older release, and cannot tell that")
    }
    _ = try expectResponse(by: deadline)
  }

  /// Sends a request. If that fails, the wait for the response finds out why.
  func ask(_ request: Request) { _ = try? connection.send(Message(request)) }

  func answer(_ text: LockedText) { text.send(after: [Answer.requestTag], on: connection.file) }

  /// Waits for the next response. Returns nil if the listener has gone.
  mutating func response(by deadline: Seconds) throws(Failure) -> Response? {
    while true {
      switch connection.receive() {
      case .response(let response): return response
      case .hungUp: return nil
      case .nothingYet:
        guard monotonicTime() < deadline else {
          throw Failure("the listener at \(address.fifo) did not answer in time")
        }
        _ = connection.file.wait(for: .reading, atMost: deadline - monotonicTime())
      }
    }
  }

  mutating func expectResponse(by deadline: Seconds) throws(Failure) -> Response {
    guard let response = try response(by: deadline) else {
      throw Failure("the listener at \(address.fifo) has gone")
    }
    return response
  }
}
