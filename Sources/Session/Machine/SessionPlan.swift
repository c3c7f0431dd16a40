import Model
import System
import Wire

/// What the flags and the settings say about a session's life.
package struct SessionPlan {
  package enum Kind {
    /// It shows its standard input, and ends with that.
    case pipe
    /// It shows a wrapped command, whose caller is waiting.
    case command
    /// It follows a file or an updater until it is told to go.
    case follower
    /// As a follower, and it has a FIFO and a socket.
    case listener

    package var isResident: Bool { self == .follower || self == .listener }
  }

  package let kind: Kind
  package var hold: Seconds = 0
  package var holdAfterFailure: Seconds = 0
  package var exitPolicy = ExitPolicy.restore
  package var isOnDemand = false
  package var showsLog = false
  /// The most that the bar takes to reach a new value.
  package var longestAnimation: Seconds = 1

  package init(_ kind: Kind) { self.kind = kind }

  func hold(after status: ProgressState.Status) -> Seconds {
    status == .failed ? holdAfterFailure : hold
  }
}
