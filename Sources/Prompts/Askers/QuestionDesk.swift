import Client
import Model
import System

/// Where a question can be put: to a session of this process's own, or to a listener.
package protocol QuestionDesk: AnyObject {
  /// Returns a ticket for `withdraw`. `reply` is called once, and never before this has returned.
  /// `process` is the one that waits for the answer, if that is known.
  func ask(_ question: Question, for process: Int32?, reply: @escaping (Answer) -> Void) -> JobID
  func withdraw(_ ticket: JobID)
}

/// Puts each question to a listener, over a connection of its own.
package final class RemoteDesk: QuestionDesk, Watcher {
  private struct Pending {
    let ticket: JobID
    let question: RemoteQuestion
    let reply: (Answer) -> Void
  }

  private let address: ListenerAddress
  private var pending: [Pending] = []
  private var lastTicket = JobID(0)

  package init(_ address: ListenerAddress) { self.address = address }

  package func ask(_ question: Question, for process: Int32?, reply: @escaping (Answer) -> Void)
    -> JobID
  {
    lastTicket = JobID(lastTicket.number + 1)
    let remote = RemoteQuestion(question, to: address, terminal: nil)
    pending.append(Pending(ticket: lastTicket, question: remote, reply: reply))
    return lastTicket
  }

  package func withdraw(_ ticket: JobID) { pending.removeAll { $0.ticket == ticket } }

  package func prepare(_ turn: inout Turn) {
    for entry in pending { entry.question.prepare(&turn) }
  }

  package func handle(_ turn: Turn) {
    for entry in pending {
      entry.question.handle(turn)
      guard let answer = entry.question.answer else { continue }
      withdraw(entry.ticket)
      entry.reply(answer)
    }
  }
}
