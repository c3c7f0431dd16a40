import CSystem
import ProgressModel
import System

/// A client's end of a listener's socket. Nothing here waits past the time it is given.
package struct ListenerConnection {
  package enum Answer: Equatable {
    /// With what went wrong, if anything.
    case confirmed(problem: String)
    case hungUp, timedOut
  }

  package let file: File

  package init(_ address: ListenerAddress) throws(Errno) {
    file = try Socket.connect(to: address.socket, .packets)
  }

  /// False where there was no room in time.
  package func send(_ request: Request, by deadline: Seconds = 0) throws(Errno) -> Bool {
    let bytes = request.bytes
    while try file.write(some: bytes[...]) == 0 {
      guard deadline > 0, file.wait(for: .writing, atMost: deadline - monotonicTime()) else {
        return false
      }
    }
    return true
  }

  package func confirm(_ kind: Request.Confirmation, by deadline: Seconds) -> Answer {
    guard (try? send(.confirm(kind), by: deadline)) != false else { return .timedOut }
    var packet = [UInt8](repeating: 0, count: Limits.text)
    while monotonicTime() < deadline {
      guard file.wait(for: .reading, atMost: deadline - monotonicTime()) else { continue }
      guard case .bytes(let count) = file.read(into: &packet) else { return .hungUp }
      return .confirmed(problem: String(bytes: packet[1..<count]))
    }
    return .timedOut
  }
}
