import CSystem
import Model
import PromptMachine
import Settings
import System

/// The terminal of a `vitrine ask` whose question is with a listener. The asker reads it by itself,
/// with a queue of its own, so what is typed there never leaves the asker.
package final class OwnTerminal {
  private static var id: JobID { JobID(-1) }

  let device: UInt32
  private let file: File
  private let question: Question
  private let inputs: PromptInputs
  private var queue = PromptQueue()
  private var wasShown = false

  package init(_ file: File, _ question: Question, _ settings: Settings) {
    self.question = question
    self.file = file
    device = shim_terminal_device(file.descriptor)
    inputs = PromptInputs(settings)
  }

  /// Whether the terminal is as it was found.
  var isGivenBack: Bool {
    !queue.hasQuestions && !queue.isDraining && queue.sources.entries.isEmpty
  }

  func begin(secondsLeft: Seconds?, isAfterOpenLine: Bool) {
    var own = question
    own.timeout = secondsLeft
    own.terminals = .askers
    if isAfterOpenLine { queue.expectOpenLine(on: device) }
    let owner = Owner(user: geteuid(), isTrusted: true)
    queue.add(own, from: OwnTerminal.id, Asker(owner, process: getpid(), terminal: .passed(file)))
  }

  func end(isInterrupted: Bool) {
    if isInterrupted { queue.noteInterrupt(on: device) }
    queue.remove(OwnTerminal.id, at: monotonicTime())
  }

  func pauseCountdown() { queue.pauseCountdown(at: monotonicTime()) }

  func prepare(_ turn: inout Turn) {
    inputs.prepare(&turn)
    turn.wake(at: queue.deadline)
  }

  /// Returns the answer once there is one. `tell` gets the news for the listener.
  func handle(_ turn: Turn, tell: (Asker.News) -> Void) -> Answer? {
    inputs.handle(turn, &queue)
    var surroundings = PromptQueue.Surroundings()
    surroundings.awaitsAnswersFromElsewhere = true
    let wasLive = queue.live != nil
    repeat {
      queue.advance(to: monotonicTime(), in: surroundings)
      inputs.follow(&queue, hasOwnScreen: false, at: monotonicTime())
    } while queue.deadline <= monotonicTime()

    let isShown = queue.sources.isReading(device: device)
    if queue.live != nil && (!wasLive || isShown != wasShown) { tell(isShown ? .shown : .notShown) }
    if !wasLive && queue.live != nil && queue.sources.state(of: .passed(OwnTerminal.id)) == .shared
    {
      warn("the question waits, because " + PromptQueue.foreignTerminal)
    }
    wasShown = isShown
    var answer: Answer?
    for effect in queue.effects {
      switch effect {
      case .answer(_, let given): answer = given
      case .pressed(let isLineOpen): tell(isLineOpen ? .typing : .pressed)
      case .cue, .key: break
      }
    }
    queue.effects = []
    return answer
  }
}
