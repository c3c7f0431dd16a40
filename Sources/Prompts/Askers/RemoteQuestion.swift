import Client
import Model
import System
import Wire

/// One question that has been put to a listener.
package final class RemoteQuestion: Watcher {
  private enum Phase {
    case asking
    /// The question has ended, and the terminal is being given back.
    case ending(Answer, Asker.News)
    /// The listener has been told, and gets until this time to give its own terminals back.
    case leaving(Answer, until: Seconds)
    case over(Answer)
  }

  /// A listener that says nothing for this long counts as stuck.
  private static let patience: Seconds = 8
  private static let patienceWhenLeaving: Seconds = 1
  private static let pingInterval: Seconds = 2

  private let question: Question
  private let terminal: OwnTerminal?
  /// This is nil once the listener has gone.
  private var connection: ListenerConnection?
  private var hasListenersAnswer = false
  private var phase = Phase.asking
  /// When the listener was asked whether it lives, or nil if it has said so since.
  private var pingedAt: Seconds?
  private var nextPing = Seconds.infinity

  package init(_ question: Question, to address: ListenerAddress, terminal: OwnTerminal?) {
    self.question = question
    self.terminal = terminal
    do {
      let opened = try ListenerConnection(address)
      connection = opened
      let deadline = monotonicTime() + RemoteQuestion.patience
      for piece in AskRequest.pieces(of: question, terminal: terminal?.device) {
        _ = try? opened.send(packet: piece.bytes, by: deadline)
      }
      nextPing = 0
    } catch {
      hasListenersAnswer = true
      phase = .ending(.unasked(error.failure.message), .withdrawn)
    }
  }

  /// This is nil until the question has ended and every terminal is as it was found.
  package var answer: Answer? { if case .over(let answer) = phase { answer } else { nil } }

  /// `isInterrupted` says that the person has pressed Ctrl-C.
  package func withdraw(isInterrupted: Bool) {
    end(with: .cancelled, isInterrupted ? .interrupted : .withdrawn)
  }

  private func end(with answer: Answer, _ news: Asker.News = .withdrawn) {
    terminal?.end(isInterrupted: news == .interrupted)
    if case .asking = phase { phase = .ending(answer, news) }
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(connection?.file)
    terminal?.prepare(&turn)
    switch phase {
    case .asking: turn.wake(at: pingedAt.map { $0 + RemoteQuestion.patience } ?? nextPing)
    case .ending: if terminal?.isGivenBack != false { turn.wake(at: 0) }
    case .leaving(_, let until): turn.wake(at: until)
    case .over: break
    }
  }

  package func handle(_ turn: Turn) {
    if let answer = terminal?.handle(turn, tell: tell) { end(with: answer) }
    readResponses()
    switch phase {
    case .asking: checkListener(at: turn.now)
    case .ending(let answer, let news):
      guard terminal?.isGivenBack != false else { return }
      tell(news)
      let until = turn.now + RemoteQuestion.patienceWhenLeaving
      phase = hasListenersAnswer ? .over(answer) : .leaving(answer, until: until)
    case .leaving(let answer, let until):
      if hasListenersAnswer || turn.now >= until { phase = .over(answer) }
    case .over: break
    }
  }

  private func tell(_ news: Asker.News) {
    _ = try? connection?.send(packet: AskRequest.news(news).bytes)
  }

  /// A script with a timeout must go on by itself, so it keeps asking whether the listener lives.
  private func checkListener(at now: Seconds) {
    guard let connection else { return }
    if let pingedAt {
      guard now >= pingedAt + RemoteQuestion.patience else { return }
      // This process may have been stopped too.
      guard now < pingedAt + 2 * RemoteQuestion.patience else {
        self.pingedAt = now
        return
      }
      // The person at our own terminal can still answer, and its countdown runs by itself.
      guard terminal?.isGivenBack != false else {
        self.pingedAt = now
        return
      }
      end(with: .unasked(connection.late.message))
    } else if now >= nextPing {
      connection.ask(.confirm(.read))
      pingedAt = now
      nextPing = question.timeout == nil ? .infinity : now + RemoteQuestion.pingInterval
    }
  }

  private func readResponses() {
    while let received = connection?.receive() {
      switch received {
      case .nothingYet: return
      case .response(.confirmed("")): pingedAt = nil
      case .response(.confirmed(let refusal)): finish(with: .unasked(refusal))
      case .response(.cue(let cue)): obey(cue)
      case .response: break
      case .answer(let answer): finish(with: answer)
      case .hungUp:
        finish(with: .unasked(connection?.gone.message ?? ""))
        connection = nil
      }
    }
  }

  private func finish(with answer: Answer) {
    hasListenersAnswer = true
    end(with: answer)
  }

  private func obey(_ cue: Asker.Cue) {
    guard case .asking = phase else { return }
    switch cue {
    case .takeTurn(let left, let isAfterOpenLine):
      terminal?.begin(secondsLeft: left, isAfterOpenLine: isAfterOpenLine)
    case .giveWay: terminal?.end(isInterrupted: false)
    case .pause: terminal?.pauseCountdown()
    }
  }
}
