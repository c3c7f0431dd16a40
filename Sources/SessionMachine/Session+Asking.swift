import Model
import PromptMachine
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

/// What a renderer is told of the prompts.
struct PromptView: Equatable {
  var prompt: Prompt?
  var isWithheld = false
  var needsOwnKeyboard = false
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
  private var listensForKeys: Bool {
    phase == .open && handover == .none
      && (hasKeyWatcher || (plan.escapeShowsLog && !screens.isEmpty))
  }

  private func takeOutsidePrompt(_ input: UserInput) {
    if input == .key(.escape) && plan.escapeShowsLog {
      logPage.isOpen.toggle()
      serial += 1
    }
    switch input {
    case .key(let press), .terminalKey(let press):
      if hasKeyWatcher { actions.append(.tellKeyWatchers(press)) }
    case .pointer, .capsLock, .means: break
    }
  }

  func ask(_ asked: Question, from id: JobID, _ asker: Asker) {
    var question = asked
    question.nameEmptyChoices(no: plan.noWord, yes: plan.yesWord)
    prompts.add(question, from: id, asker)
  }

  func advancePrompts(to now: Seconds) {
    guard !prompts.isAtRest || listensForKeys else { return }
    if phase != .open || hasQuit {
      prompts.closeAll(because: "the listener has ended", at: now)
    } else if handover != .none {
      prompts.closeAll(because: "the listener has released the display", at: now)
    }
    var surroundings = PromptQueue.Surroundings()
    // A renderer that has not reported yet may still find a screen.
    let hasFoundNoScreen = renderer.hasReported && renderer.screens.isEmpty
    surroundings.expectsScreen = renderer.isExpected(isWanted: true) && !hasFoundNoScreen
    surroundings.hasOwnScreen = hasOwnScreen
    surroundings.console = console
    surroundings.wantsKeys = listensForKeys
    surroundings.awaitsAnswersFromElsewhere = plan.awaitsAnswersFromElsewhere
    prompts.advance(to: now, in: surroundings)
    for effect in prompts.effects {
      switch effect {
      case .answer(let id, let answer): actions.append(.answer(id, answer))
      case .cue(let id, let cue): actions.append(.respond(to: id, .cue(cue)))
      case .key(let input): takeOutsidePrompt(input)
      case .pressed: break
      }
    }
    prompts.effects = []
    let view = PromptView(
      prompt: prompts.open, isWithheld: prompts.isWithheld,
      needsOwnKeyboard: prompts.wantsOwnTerminal)
    guard view != promptView else { return }
    promptView = view
    serial += 1
  }
}
