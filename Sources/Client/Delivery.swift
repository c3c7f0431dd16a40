import CSystem
import Model
import System
import Wire

/// The messages of a client that says its piece and goes, as `vitrine send` does.
package struct Delivery {
  /// How long the client stays for the listener's answer.
  package enum Wait {
    /// Long enough for a listener that is awake, so that a script's next line comes after these.
    case read
    /// Longer, because the answer matters more than a quick return.
    case readPatiently
    case shown(within: Seconds)

    fileprivate var length: Seconds {
      switch self {
      case .read: 0.05
      case .readPatiently: 0.5
      case .shown(let timeout): timeout
      }
    }
  }

  /// The reason why the messages may not have reached a listener.
  package struct Undelivered: Error {
    package let failure: Failure
    /// Whether this is no fault by itself, because a script must work the same with no splash.
    package var isExpected = false
  }

  /// How long a full socket is waited for at least, since what does not fit is lost.
  private static let patienceForRoom: Seconds = 2

  private let messages: [Message]
  private let address: ListenerAddress

  package init(_ messages: [Message], to address: ListenerAddress) {
    self.messages = messages
    self.address = address
  }

  package var hasDirective: Bool { messages.contains { $0.directive != nil } }
  package var endsListening: Bool { messages.contains { $0.endsListening } }

  /// Sends the messages, and returns what the listener refused, which is empty if it refused nothing.
  package func make(waitingUntil wait: Wait) throws(Undelivered) -> String {
    let all = [greeting] + messages
    var connection: ListenerConnection
    do {
      connection = try ListenerConnection(address)
    } catch {
      if error.isAbsent { leaveForSuccessor(all) }
      throw Undelivered(failure: error.failure, isExpected: error.isAbsent)
    }
    var confirmation = Request.Confirmation.read
    if case .shown = wait { confirmation = .shown }
    try send(all + [Message(.confirm(confirmation))], over: connection, patience: wait.length)

    var received = connection.receive(by: monotonicTime() + wait.length)
    if case .nothingYet = received {
      received = connection.receive(by: monotonicTime() + address.timeForRecord)
    }
    if case .response(.confirmed(let refusals)) = received { return refusals }
    // A listener that is only slow reads the messages later, but one that is stuck may be killed.
    if !hasDirective { leaveForSuccessor(all) }
    switch received {
    case .hungUp where !hasDirective: throw Undelivered(failure: connection.gone, isExpected: true)
    case .nothingYet where confirmation == .shown: throw Undelivered(failure: connection.late)
    case .hungUp, .nothingYet, .response, .answer: return ""
    }
  }

  private var greeting: Message {
    let hasOutcome = messages.contains {
      guard case .event(let event, _) = $0.request else { return false }
      return event.isFailure || event.change == .done
    }
    let identity = Identity(.script, origin: .ofThisProcess(findingScript: hasOutcome))
    return Message(
      .greeting(Greeting(job: nil, identity, process: getpid(), sentAt: monotonicTime())))
  }

  private func send(_ all: [Message], over connection: ListenerConnection, patience: Seconds)
    throws(Undelivered)
  {
    let fewMessages = 64
    if all.count > fewMessages { Socket.enlargeBuffer(of: connection.file) }
    for (index, message) in all.enumerated() {
      // An error is passed over here, and the wait for the answer decides what is reported.
      let deadline = monotonicTime() + max(patience, Delivery.patienceForRoom)
      guard (try? connection.send(message, by: deadline)) == false else { continue }
      let lostCount = min(messages.count, all.count - 1 - index)
      let loss = lostCount > 0 ? ", and has missed the last \(lostCount) lines" : ""
      throw Undelivered(failure: Failure(connection.late.message + loss), isExpected: loss.isEmpty)
    }
  }

  /// If a listener has been killed, what it would have done with the messages is left to the next.
  private func leaveForSuccessor(_ all: [Message]) {
    if endsListening && address.dismissSuccessor() { return }
    let letter = all.filter { !$0.endsListening }.map { $0.request }
    if !address.leaveLetter(letter) && !address.expectsListener {
      HeldFailure(at: address).hold(letter)
    }
  }
}

extension Message {
  fileprivate var directive: Directive? {
    if case .directive(let directive) = request { directive } else { nil }
  }

  fileprivate var endsListening: Bool { directive?.endsListening == true }
}
