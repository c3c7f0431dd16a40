import System

/// What a job's outcome depends on, but which came from other producers.
///
/// The listener tells it to every feeder, and a feeder hands it to a listener that was restarted.
/// Otherwise that one would show Done for a run that was only one step, or beside which another
/// had failed.
package struct SharedFacts: Equatable {
  /// The last step or span that anyone entered. A job with none of its own fills this one.
  package var span: Span?
  package var spanChangedAt: Seconds = 0
  /// The failure that stands, if any.
  package var failure: ShownFailure?
  /// A failure from before this time has been cleared.
  package var clearedAt: Seconds = 0
  /// The time of the last `@reset`. Steps, values and messages from before it no longer count.
  package var resetAt: Seconds = 0

  package init() {}
}

/// A failure as it is shown.
package struct ShownFailure: Equatable {
  package var time: Seconds
  package var overall: Double
  package var message: String
  package var exitStatus: Int?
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
