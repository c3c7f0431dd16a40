import Model
import System
import Wire

/// What a session wants of its renderer at present. A goal is a state and not a list of steps, so a
/// renderer that replaces another needs no special care.
struct RendererGoal {
  /// This changes whenever the screen has more of a failure to show.
  struct Failures: Equatable {
    private let count: Int64
    private let isDrawnAsFailed: Bool

    /// The board is not changed. Passing it by value would copy it for each turn of the loop.
    init(_ board: inout Board) {
      count = board.failureCount
      isDrawnAsFailed = board.shownStatus == .failed
    }
  }

  /// The serial of the state to show. The state itself is large, and is copied only to be sent.
  let serial: Int64
  let failures: Failures
  /// The picture of `@image`, if there is one.
  let image: File?
  /// Whether a renderer should be started if there is none.
  let wantsRenderer: Bool
  /// The time by which the bar must have arrived at its value, or nil if there is no hurry.
  let arrivalTime: Seconds?
  /// The next `release` or `finish` order, if there is one.
  let order: Order?
  /// Whether someone is waiting for vitrine to exit or to hand the display over.
  let isLeaving: Bool
}
