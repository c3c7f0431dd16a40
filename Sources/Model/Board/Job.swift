import System

/// What the board remembers of one producer.
package struct Job: Equatable {
  /// A run that has no outcome yet.
  package struct Run: Equatable {
    package let since: Seconds
    /// Whether a producer inside this run has entered a step or a span.
    package var hasInnerSteps = false
    /// Whether a producer inside this run has reported any progress.
    package var hasInnerReports = false
    /// The number of runs under way inside this one.
    package var innerRuns = 0
    /// When the last run inside this one ended that had reported a value.
    package var innerRunEndedAt: Seconds = 0
    /// The whole as it was when a run beside this one failed, or a recorded one inside it. A run inside this one may clear that
    /// failure from the screen, but it comes back when this one ends.
    package var failureBeside: Work?

    package init(since: Seconds) { self.since = since }
  }

  package let id: JobID
  package var identity: Identity
  package var router: TaskRouter
  /// This is nil unless the job is a run that is under way.
  package var run: Run?
  /// Whether the runs around this job know that it reports progress.
  var hasReported = false
  /// The serial of the last entry of the job's report that has been read.
  package var lastSerial: Int64 = 0
  /// The step or span that this job entered itself, if any.
  package var span: Span?
  /// The job's last value and message, which show again when the job that replaced them has ended.
  package var value: Change?
  package var message: String?
  /// When the job last started a command, entered a span or reported a value.
  package var heardAt: Seconds = 0
  /// The row that the job last worked on. If a run fails, so does that row unless it has ended.
  package var rowInHand: String?

  var isWholeJobUnderWay: Bool { identity.isWholeJob && run != nil }

  package init(_ id: JobID, _ identity: Identity) {
    self.id = id
    self.identity = identity
    router = TaskRouter(identity)
  }
}
