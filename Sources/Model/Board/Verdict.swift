import System

/// What the board must remember beyond the state, to decide between several producers.
package struct Verdict: Equatable {
  /// A `@fail` that a producer has said, as opposed to a command that has failed.
  package struct Statement: Equatable {
    package let time: Seconds
    /// Where it came from, or nil if that is unknown, as it is for the FIFO.
    package let origin: Identity.Origin?
    /// Whether it was part of a job that has ended and has a record. The next such job does not inherit it.
    package var isRecorded = false

    package init(time: Seconds, origin: Identity.Origin?) {
      self.time = time
      self.origin = origin
    }
  }

  /// A `@done` that has come while runs were under way. It shows when they have ended, and so have
  /// stored their data.
  package struct WaitingDone: Equatable {
    package let message: String?

    package init(message: String?) { self.message = message }
  }

  /// Why the bar stands where it does.
  package enum Pace: UInt8 {
    case working
    /// The producer that moved it last has gone, so nothing is known to be working.
    case abandoned
    /// A run has succeeded and has filled it. That would be Done, but the run is one of a script's
    /// steps.
    case stepComplete
  }

  package var pace = Pace.working
  /// The job whose value the bar shows, and the one whose message is shown. Nil stands for a script.
  package var barHolder: JobID?
  package var messageHolder: JobID?
  /// The last step or span that anyone entered. A job with none of its own fills this one.
  package var sharedSpan: Span?
  /// The furthest span of the runs that succeeded while others were still under way.
  package var furthestSpan: Span?
  /// The scripts that have started runs, and whose end Done waits for.
  package var awaitedScripts: [Script] = []
  package var waitingDone: WaitingDone?
  /// The last such `@done`. Unlike on the screen, it holds for a record while a station waits for its next unit.
  package var lastDone: WaitingDone?
  /// The run of a whole job inside which all rows were planned and worked on, if there is one.
  package var runOfRows: JobID?
  /// The statements behind the failure that stands.
  package var statements: [Statement] = []

  // A feeder that could not reach the listener tells old news later, which must not undo newer news.

  /// When the whole's bar last moved.
  package var movedAt: Seconds = 0
  /// When the whole or a row last failed.
  package var failedAt: Seconds = 0
  package var resetAt: Seconds = 0

  package init() {}

  /// Forgets all of `earlier` work at `time`, but not which news is old.
  init(after earlier: Verdict, at time: Seconds) {
    movedAt = time
    lastDone = earlier.lastDone
    failedAt = earlier.failedAt
    resetAt = earlier.resetAt
  }
}
