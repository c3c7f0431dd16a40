import Model
import System
import Testing

@testable import Session

@Suite struct PromptQueueTests {
  @Test(arguments: [
    (Question.Kind.text, Seconds?.none, "Second"), (.secret, nil, "First"), (.text, 10, "First"),
  ])
  func onlyAnUntimedQuestionThatIsNoSecretGivesWay(
    kind: Question.Kind, timeout: Seconds?, open: String
  ) {
    var first = Question(kind, "First")
    first.timeout = timeout
    var second = Question(.text, "Second")
    second.terminals = .consoles
    var prompts = Prompts()
    var actions: [Action] = []
    prompts.add(first, from: JobID(1), terminal: nil, actions: &actions)
    prompts.add(second, from: JobID(2), terminal: nil, actions: &actions)
    prompts.advance(to: 0, isScreenExpected: false, actions: &actions)
    _ = prompts.giveWayToQuestionWithTerminal()
    prompts.advance(to: 0, isScreenExpected: false, actions: &actions)
    #expect(prompts.open?.question.text == open)
  }
}
