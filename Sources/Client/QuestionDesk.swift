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
    var connection: ListenerConnection?
  }

  private let address: ListenerAddress
  private var pending: [Pending] = []
  private var lastTicket = JobID(0)

  package init(_ address: ListenerAddress) { self.address = address }

  package func ask(_ question: Question, terminal: File?, reply: @escaping (Answer) -> Void)
    -> JobID
  {
    let connection = try? ListenerConnection(address)
    connection?.ask(.ask(question), passing: terminal)
    lastTicket = JobID(lastTicket.number + 1)
    pending.append(Pending(ticket: lastTicket, reply: reply, connection: connection))
    return lastTicket
  }

  package func withdraw(_ ticket: JobID) { pending.removeAll { $0.ticket == ticket } }

  package func prepare(_ turn: inout Turn) {
    for question in pending {
      if let socket = question.connection?.file { turn.watch(socket) } else { turn.wake(at: 0) }
    }
  }

  package func handle(_ turn: Turn) {
    for index in pending.indices {
      guard let answer = receive(&pending[index]) else { continue }
      return pending.remove(at: index).reply(answer)
    }
  }

  private func receive(_ question: inout Pending) -> Answer? {
    switch question.connection?.receive() {
    case .answer(let answer): answer
    case .response(.confirmed(let refusals)): .unasked(refusals)
    case .response, .nothingYet: nil
    case .hungUp, nil: .unasked("the listener at \(address.fifo) has gone")
    }
  }
}
