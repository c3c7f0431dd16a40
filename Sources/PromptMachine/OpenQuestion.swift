import Model
import System

/// A question in the queue.
struct WaitingQuestion {
  let id: JobID
  let question: Question
  let asker: Asker
  /// Whether it has had a turn, and could be seen nowhere.
  var wasUnseen = false
  /// What was left of its countdown when it had to give way.
  var countdown = Prompt.Countdown.off

  var deadline: Seconds { if case .running(let until) = countdown { until } else { .infinity } }

  var ownDevice: UInt32? { if case .own(let device) = asker.terminal { device } else { nil } }

  var passedTerminal: File? { if case .passed(let file) = asker.terminal { file } else { nil } }
}

/// The question whose turn it is.
struct OpenQuestion {
  enum Place: Equatable {
    /// The renderer has until this time to show it.
    case undecided(until: Seconds)
    case screen
    case noScreen
    /// It is a secret, and is kept off a screen whose keyboard another program reads.
    case withheld
  }

  /// How things stand with an asker that reads its own terminal.
  enum OwnTerminal: Equatable {
    case unused
    /// The asker has had its cue, and has until this time to show the question.
    case cued(until: Seconds)
    case showing
    case unusable
  }

  var waiting: WaitingQuestion
  var dialog: Dialog
  let openedAt: Seconds
  var place: Place
  var ownTerminal = OwnTerminal.unused
  /// Whether the asker's terminal is one on which the session would have asked itself.
  var isLeftToAsker = false
  var usesConsoles: Bool
  /// Until when the renderer may take to move to a terminal of its own, or nil if it was not asked to.
  var movesBy: Seconds?
  /// Whether it takes input. Once it does, it goes on doing so.
  var isLive = false
  /// Whether a screen or a terminal has shown it.
  var hasBeenSeen = false

  var question: Question { waiting.question }
  var isOffScreen: Bool { place == .noScreen || place == .withheld }
  var wantsAskersTerminal: Bool { isOffScreen || isLeftToAsker || question.terminals == .askers }
}
