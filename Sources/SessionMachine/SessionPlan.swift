import Model
import System
import Wire

/// What the flags and the settings say about a session's life.
package struct SessionPlan {
  package enum Kind {
    /// The session shows its standard input, and ends when that ends.
    case pipe
    /// The session shows a wrapped command, whose caller is waiting. It listens to all inside that.
    case command
    /// The session follows a file or an updater until it is told to go.
    case follower
    /// The session stays up as a follower does, and also has a FIFO and a socket.
    case listener
    /// The session asks one question, and ends with its answer.
    case question

    /// Whether the session stays up until it is told to go.
    package var isResident: Bool { self == .follower || self == .listener }
  }

  package let kind: Kind
  /// How long the last picture stays up, unless it shows a failure.
  package var hold: Seconds = 0
  /// How long the last picture stays up if it shows a failure.
  package var holdAfterFailure: Seconds = 0
  package var exitPolicy = ExitPolicy.restore
  /// Whether the picture of a failure stays for a while after this process has ended.
  package var letsFailureLinger = false
  /// Whether a question that can be seen nowhere waits for `vitrine answer`.
  package var awaitsAnswersFromElsewhere: Bool
  /// Whether `status` and `@quit` still reach the session when its input is over.
  package var listensDuringHold = false
  package var isOnDemand = false
  package var showsLog = false
  package var escapeShowsLog = false
  /// The words on the two buttons of a confirmation.
  package var yesWord = "Yes"
  package var noWord = "No"
  /// Whether the session ends when another virtual terminal gets the display, as psplash does.
  package var endsAtTerminalSwitch = false
  /// The longest time that the bar takes to reach a new value.
  package var longestAnimation: Seconds = 1

  package init(_ kind: Kind) {
    self.kind = kind
    awaitsAnswersFromElsewhere = kind.isResident
  }

  func hold(afterFailure hasFailed: Bool) -> Seconds { hasFailed ? holdAfterFailure : hold }
}
