import Model
import System
import Wire

/// A client's end of a listener's socket. Nothing here waits past the time it is given.
package struct ListenerConnection {
  /// The result of looking for a response.
  package enum Answer: Equatable {
    case response(Response)
    case nothingYet
    case hungUp
  }

  package let file: File
  private var packet = [UInt8](roomFor: Limits.packetBytes)

  package init(_ address: ListenerAddress) throws(Errno) {
    file = try Socket.connect(to: address.socket, .packets)
  }

  /// Sends one message. Returns false if the socket had no room for it by `deadline`. Without a
  /// deadline, this does not wait.
  package func send(_ message: Message, by deadline: Seconds = 0) throws(Errno) -> Bool {
    let bytes = message.request.bytes
    while try !file.send(packet: bytes, passing: message.file) {
      guard deadline > 0, monotonicTime() < deadline else { return false }
      _ = file.wait(for: .writing, atMost: deadline - monotonicTime())
    }
    return true
  }

  /// Returns the next response without waiting. It skips the kinds that this build does not know.
  package mutating func receive() -> Answer {
    while true {
      switch file.receivePacket(into: &packet) {
      case .packet(let bytes, _): if let response = Response(bytes) { return .response(response) }
      case .nothingYet: return .nothingYet
      case .hungUp: return .hungUp
      }
    }
  }

  /// Asks for a confirmation, and waits for it until `deadline`. Other responses are discarded.
  package mutating func confirm(_ kind: Request.Confirmation, by deadline: Seconds) -> Answer {
    // After an error this is nil, and reading goes on to find out what has become of the listener.
    let wasSent = try? send(Message(.confirm(kind)), by: deadline)
    if wasSent == false { return .nothingYet }
    repeat {
      _ = file.wait(for: .reading, atMost: deadline - monotonicTime())
      let answer = receive()
      switch answer {
      case .response(.confirmed), .hungUp: return answer
      case .response, .nothingYet: break
      }
    } while monotonicTime() < deadline
    return .nothingYet
  }
}
