import Model
import System
import Wire

/// A client's end of a listener's socket. Nothing here waits past the time it is given.
package struct ListenerConnection {
  package enum Answer: Equatable {
    case response(Response)
    case nothingYet
    case hungUp
  }

  package let file: File
  private var packet = [UInt8](roomFor: Limits.packet)

  package init(_ address: ListenerAddress) throws(Errno) {
    file = try Socket.connect(to: address.socket, .packets)
  }

  /// False where there was no room in time.
  package func send(_ message: Message, by deadline: Seconds = 0) throws(Errno) -> Bool {
    let bytes = message.request.bytes
    while try !file.send(packet: bytes, passing: message.file) {
      guard deadline > 0, monotonicTime() < deadline else { return false }
      _ = file.wait(for: .writing, atMost: deadline - monotonicTime())
    }
    return true
  }

  /// Skips the kinds of response that this build does not know.
  package mutating func receive() -> Answer {
    while true {
      switch file.receivePacket(into: &packet) {
      case .packet(let bytes, _): if let response = Response(bytes) { return .response(response) }
      case .nothingYet: return .nothingYet
      case .hungUp: return .hungUp
      }
    }
  }

  /// Asks for a confirmation, and waits for it. No other response is returned.
  package mutating func confirm(_ kind: Request.Confirmation, by deadline: Seconds) -> Answer {
    guard (try? send(Message(.confirm(kind)), by: deadline)) != false else { return .nothingYet }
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
