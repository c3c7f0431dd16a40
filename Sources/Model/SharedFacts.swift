import System

/// The facts that a job's outcome depends on, but which came from other producers.
///
/// The listener tells these facts to every feeder, and a feeder hands them to a listener that was
/// restarted. Without them, the new listener would show Done for a run that was only one step, or
/// beside which another run had failed.
package struct SharedFacts: Equatable {
  /// The last step or span that anyone entered. A job with none of its own fills this one.
  package var span: Span?
  /// When `span` was last set or cleared.
  package var spanChangedAt: Seconds = 0
  /// The failure that stands, if any.
  package var failure: ShownFailure?
  /// Every failure from before this time has been cleared.
  package var clearedAt: Seconds = 0
  /// The time of the last `@reset`. Steps, values and messages from before it no longer count.
  package var resetAt: Seconds = 0

  package init() {}
}

/// A failure with all that the screen shows of it, so that it can be shown again.
package struct ShownFailure: Equatable {
  package var time: Seconds
  /// The share of the bar that was filled, from 0 to 1.
  package var overall: Double
  package var message: String
  /// See `ProgressState.messageFollowsFailure`.
  package var messageFollowsFailure = false
  package var cause: String?
  package var exitStatus: Int?
  /// The last lines of the failed command's stderr.
  package var lastLines: [String]

  package init(
    time: Seconds, overall: Double, message: String, exitStatus: Int?, lastLines: [String]
  ) {
    self.time = time
    self.overall = overall
    self.message = message
    self.exitStatus = exitStatus
    self.lastLines = lastLines
  }
}
