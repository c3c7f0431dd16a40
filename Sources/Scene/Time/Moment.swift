import Model
import System

/// Everything on screen that depends on the time, as it is at one time.
package struct Moment: Equatable {
  /// What the line of details says about the pace of the work.
  package enum Note: Equatable {
    case estimate(Estimate)
    /// The work has not moved for this long.
    case stalled(seconds: Int)
  }

  package var bar: BarState
  /// The status to show. Success shows only once the bar has arrived.
  package var status: Work.Status
  package var note: Note?
  /// Where the heads of the checklist's spinners are, in turns clockwise from twelve o'clock.
  var rowTurn = Choreography.restingTurn
  /// When one of the rows' rates next goes. The rows are laid out anew when this changes.
  var rateExpiry = Seconds.infinity
  /// How often pages have been turned, of whatever has several, and when they next are.
  var page = 0
  var nextPageAt = Seconds.infinity
  /// The time itself, or nil for a still picture.
  var time: Seconds?
  /// The change of words that is under way, if there is one.
  package var textFade: TextFade?
  /// The message of the work, which stays while the bar is on its way to success.
  var heldMessage: String?
  /// This is nil unless a prompt is open.
  var prompt: PromptMotion?
}
