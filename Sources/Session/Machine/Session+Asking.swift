import Model
import System
import Wire

/// The lines that Esc brings up: the messages, and all that was not progress.
struct LogPage {
  var isOpen = false
  private(set) var lines: [String] = []

  mutating func note(_ event: Event) {
    if case .log(let line) = event { add(line) }
    if case .commandFailed(_, let lastLines) = event.change {
      for line in lastLines where !lines.contains(line) { add(line) }
    } else if event.change != nil, let message = event.text {
      add(message)
    }
  }

  private mutating func add(_ text: String) {
    let line = text.displayable(limit: Limits.logLine)
    guard !line.isEmpty && line != lines.last else { return }
    lines = lines.suffix(Limits.logLines - 1) + [line]
  }
}

// These methods deal with questions, and with what the person at the screen does.
extension Session {
  /// The screen with whatever covers it. A prompt is shown even while the progress is hidden.
  package var screen: Screen {
    var screen = Screen(board)
    screen.isUpdate = isUpdate
    if let prompt = prompts.open {
      screen.overlay = .prompt(prompt)
      screen.isHidden = false
    } else if logPage.isOpen {
      screen.overlay = .log(logPage.lines)
    }
    return screen
  }

  /// Whether keys are wanted although no prompt is open.
  package var listensForKeys: Bool {
    phase == .open && handover == .none && (hasKeyWatcher || (plan.escapeShowsLog && hasOwnScreen))
  }

  package mutating func take(_ input: UserInput) {
    hasNews = true
    if prompts.open == nil && input == .key(.escape) && plan.escapeShowsLog {
      logPage.isOpen.toggle()
      serial += 1
    }
    if prompts.open == nil && hasKeyWatcher {
      if case .key(let press) = input { actions.append(.tellKeyWatchers(press)) }
      if case .terminalKey(let press) = input { actions.append(.tellKeyWatchers(press)) }
    }
    prompts.take(input, actions: &actions)
  }

  /// Notes that the open prompt is on no screen and no terminal. If an answer may come from
  /// elsewhere, it waits all the same, but lets a question with a terminal go first.
  package mutating func noteNowhereToAsk() {
    guard !plan.awaitsAnswersFromElsewhere else {
      if prompts.giveWayToQuestionWithTerminal() { hasNews = true }
      return
    }
    hasNews = true
    prompts.close(
      with: .unasked("there is no listener, display or terminal to ask on"), actions: &actions)
  }

  mutating func ask(_ asked: Question, from asker: JobID, terminal: File?) {
    var question = asked
    if question.kind == .confirm {
      for (index, word) in [(Question.no, plan.noWord), (Question.yes, plan.yesWord)]
      where question.choices[index].text.isEmpty {
        question.choices[index].text = word
      }
    }
    prompts.add(question, from: asker, terminal: terminal, actions: &actions)
  }

  mutating func advancePrompts(to now: Seconds) {
    guard !prompts.isEmpty || lastPrompt != nil else { return }
    if phase != .open || hasQuit {
      prompts.closeAll(because: "the listener has ended", actions: &actions)
    } else if handover != .none {
      prompts.closeAll(because: "the listener has released the display", actions: &actions)
    }
    // A renderer that has not reported yet may still find a screen.
    let hasFoundNoScreen = renderer.hasReported && renderer.screens.isEmpty
    let canRun = renderer.isExpected(isWanted: true)
    prompts.advance(to: now, isScreenExpected: canRun && !hasFoundNoScreen, actions: &actions)
    guard prompts.open != lastPrompt else { return }
    lastPrompt = prompts.open
    serial += 1
  }
}
