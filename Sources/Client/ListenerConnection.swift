import CSystem
import Model
import System
import Wire

/// A client's end of a listener's socket. Every command that talks to a listener does so through
/// this, and nothing here waits past the time it is given.
package struct ListenerConnection {
  /// Why there is no connection.
  package struct Unreachable: Error {
    package let cause: Errno
    fileprivate let address: ListenerAddress

    /// Whether no listener is up, as opposed to one that this process cannot reach.
    package var isAbsent: Bool { cause.code == ENOENT || cause.code == ECONNREFUSED }

    /// Whether a listener is up, but its queue of new connections is full.
    package var isBusy: Bool { cause.code == EAGAIN }

    package var failure: Failure {
      isAbsent
        ? Failure("there is no listener at \(address.fifo)")
        : Failure("cannot reach the listener at \(address.fifo)", cause)
    }
  }

  /// The result of looking for a response.
  package enum Received {
    case response(Response)
    /// How a question has ended.
    case answer(Answer)
    case nothingYet
    case hungUp
  }

  package let address: ListenerAddress
  package let file: File
  private var packet = [UInt8](roomFor: Limits.packetBytes)

  package init(_ address: ListenerAddress) throws(Unreachable) {
    self.address = address
    do {
      file = try Socket.connect(to: address.socket, .packets)
    } catch {
      throw Unreachable(cause: error, address: address)
    }
  }

  /// Connects to the first of `addresses` at which a listener is up. If there is none, this throws
  /// what is wrong with the last.
  package init(toFirstOf addresses: [ListenerAddress], orElse last: ListenerAddress)
    throws(Unreachable)
  {
    for address in addresses {
      guard let connection = try? ListenerConnection(address) else { continue }
      self = connection
      return
    }
    try self.init(last)
  }

  package var gone: Failure { Failure("the listener at \(address.fifo) has gone") }
  package var late: Failure { Failure("the listener at \(address.fifo) did not answer in time") }

  /// Sends one message. Returns false if the socket had no room for it by `deadline`. Without a
  /// deadline, this does not wait.
  package func send(_ message: Message, by deadline: Seconds = 0) throws(Errno) -> Bool {
    try send(packet: message.request.bytes, passing: message.file, by: deadline)
  }

  package func send(packet: [UInt8], passing passed: File? = nil, by deadline: Seconds = 0)
    throws(Errno) -> Bool
  {
    while try !file.send(packet: packet, passing: passed) {
      guard deadline > 0, monotonicTime() < deadline else { return false }
      _ = file.wait(for: .writing, atMost: deadline - monotonicTime())
    }
    return true
  }

  /// Sends a request. If that fails, the wait for the response finds out why.
  package func ask(_ request: Request) { _ = try? send(Message(request)) }

  package func answer(_ text: LockedText) { text.send(after: [Answer.requestTag], on: file) }

  /// Returns the next response, and waits for it until `deadline`. Without a deadline, this does not
  /// wait. It skips the kinds that this build does not know.
  package mutating func receive(by deadline: Seconds = 0) -> Received {
    while true {
      switch file.receivePacket(into: &packet) {
      case .packet(let bytes, _):
        if let answer = Answer(wiping: bytes) { return .answer(answer) }
        if let response = Response(bytes) { return .response(response) }
      case .hungUp: return .hungUp
      case .nothingYet:
        guard deadline > 0, monotonicTime() < deadline else { return .nothingYet }
        _ = file.wait(for: .reading, atMost: deadline - monotonicTime())
      }
    }
  }

  /// Waits for the next response, and throws if none comes.
  package mutating func expectResponse(by deadline: Seconds) throws(Failure) -> Response {
    while true {
      switch receive(by: deadline) {
      case .response(let response): return response
      case .answer: continue
      case .nothingYet: throw late
      case .hungUp: throw gone
      }
    }
  }

  /// Waits until the listener has read all that was sent, and throws if it refused any of it.
  package mutating func confirm(by deadline: Seconds) throws(Failure) {
    ask(.confirm(.read))
    if case .confirmed(let refusals) = try expectResponse(by: deadline), !refusals.isEmpty {
      throw Failure(refusals)
    }
  }
}
