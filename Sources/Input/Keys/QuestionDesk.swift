import Client
import Model
import System
import Wire

/// Where a question can be put: to a session of this process's own, or to a listener.
package protocol QuestionDesk: AnyObject {
  /// Returns a ticket for `withdraw`. `reply` is called once, and never before this has returned.
  func ask(_ question: Question, terminal: File?, reply: @escaping (Answer) -> Void) -> JobID
  func withdraw(_ ticket: JobID)
}

/// Puts each question to a listener, over a connection of its own.
package final class RemoteDesk: QuestionDesk, Watcher {
  private struct Pending {
    let ticket: JobID
    let reply: (Answer) -> Void
    /// This is nil if the listener could not be reached.
    let socket: File?
    var isWelcomed = false
  }

  private let address: ListenerAddress
  private var pending: [Pending] = []
  private var lastTicket = JobID(0)

  package init(_ address: ListenerAddress) { self.address = address }

  package func ask(_ question: Question, terminal: File?, reply: @escaping (Answer) -> Void)
    -> JobID
  {
    let socket = try? Socket.connect(to: address.socket, .packets)
    // A listener of version 1 passes over the first two, so its first answer is the confirmation.
    _ = try? socket?.send(
      packet: Request.greeting(Identity(role: .script), sentAt: monotonicTime()).bytes)
    _ = try? socket?.send(packet: Request.ask(question).bytes, passing: terminal)
    _ = try? socket?.send(packet: Request.confirm(.read).bytes)
    lastTicket = JobID(lastTicket.number + 1)
    pending.append(Pending(ticket: lastTicket, reply: reply, socket: socket))
    return lastTicket
  }

  package func withdraw(_ ticket: JobID) { pending.removeAll { $0.ticket == ticket } }

  package func prepare(_ turn: inout Turn) {
    for question in pending {
      if let socket = question.socket { turn.watch(socket) } else { turn.wake(at: 0) }
    }
  }

  package func handle(_ turn: Turn) {
    for index in pending.indices {
      guard let answer = receive(&pending[index]) else { continue }
      return pending.remove(at: index).reply(answer)
    }
  }

  private func receive(_ question: inout Pending) -> Answer? {
    var packet = [UInt8](roomFor: Limits.packetBytes)
    while true {
      switch question.socket?.receivePacket(into: &packet) {
      case .nothingYet: return nil
      case .hungUp, nil: return .unasked("the listener at \(address.fifo) has gone")
      case .packet(let bytes, _):
        if let answer = Answer(wiping: bytes) { return answer }
        if case .welcome = Response(bytes) { question.isWelcomed = true }
        if !question.isWelcomed {
          return .unasked("the listener at \(address.fifo) is of an older release, and cannot ask")
        }
      }
    }
  }
}
