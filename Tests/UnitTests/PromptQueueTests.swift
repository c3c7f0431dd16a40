import Model
import Prompts
import System
import Testing

@testable import PromptMachine

@Suite struct PromptQueueTests {
  private let root = Owner(user: 0, isTrusted: true)
  private let secret = Question(.secret(Question.Field(), isSilent: false), "Disk")

  @Test func aSecretStaysOffTheScreenUntilItsKeyboardIsOurs() {
    var surroundings = PromptQueue.Surroundings()
    surroundings.expectsScreen = true
    surroundings.hasOwnScreen = true
    surroundings.awaitsAnswersFromElsewhere = true
    surroundings.console = ConsoleClaim(number: 1)
    var queue = PromptQueue()
    queue.add(secret, from: JobID(1), Asker(root))
    queue.advance(to: 0, in: surroundings)
    queue.note(TargetMap(prompt: 1, width: 1, height: 1, quarterTurns: 0, targets: []))
    queue.advance(to: 0, in: surroundings)
    queue.note(.shared, of: .screenTerminal(1), at: 0)
    queue.advance(to: 0, in: surroundings)
    #expect(queue.wantsOwnTerminal && queue.live == nil && !queue.isWithheld)
    queue.advance(to: 3, in: surroundings)
    #expect(queue.isWithheld)
    surroundings.console?.keyboard = 63
    queue.advance(to: 4, in: surroundings)
    #expect(!queue.isWithheld)
  }

  @Test(arguments: [(UInt32(5), false), (6, true)])
  func controlCEndsOnlyTheLineOfItsOwnTerminal(device: UInt32, drains: Bool) {
    let line = KeySource.line("/dev/ttyS0")
    var queue = PromptQueue()
    queue.textTerminal = "/dev/ttyS0"
    queue.add(secret, from: JobID(1), Asker(root, terminal: .own(device: device)))
    var surroundings = PromptQueue.Surroundings()
    surroundings.expectsScreen = true
    queue.advance(to: 0, in: surroundings)
    queue.advance(to: 6, in: surroundings)
    queue.note(.opened(device: 5, hadOpenLine: false), of: line, at: 6)
    queue.advance(to: 7, in: surroundings)
    queue.take(.key(.byte(65)), from: line, at: 8)
    queue.receive(.interrupted, from: JobID(1), at: 8.5)
    queue.advance(to: 8.5, in: surroundings)
    #expect(queue.isDraining == drains)
  }

  @Test func theEnterAfterAnEarlyTabDoesNotAnswerTheNextQuestion() {
    var gate = KeyGate(at: 0)
    let tookTab = gate.admits(.next, isWanted: true, at: 0.05)
    gate.questionEnds(at: 0.2)
    gate.questionBegins(at: 0.2)
    let tookEnters = [0.9, 1.5].map { gate.admits(.enter, isWanted: true, at: $0) }
    #expect(!tookTab && tookEnters == [false, true])
  }

  @Test func aPasswordIsCalledWrongOnlyForTheSameDisk() {
    func request(_ fields: String) -> PasswordRequest? {
      PasswordRequest("[Ask]\nSocket=/s\n" + fields, usualMessage: "PIN")
    }
    for (first, second, isRetry) in [
      ("Id=a", "Id=a", true), ("Id=a", "Id=b", false), ("PID=7", "PID=7", true),
      ("PID=7", "PID=8", false), ("", "", false),
    ] {
      var memory = RetryMemory()
      memory.noteAnswer(to: "PIN", request(first), at: 0)
      #expect(memory.isRetry("PIN", request(second), at: 5) == isRetry, "\(first) \(second)")
      #expect(!memory.isRetry("Other", request(second), at: 5))
    }
  }
}
