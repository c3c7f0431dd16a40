import System

/// Tells one producer from the others, for as long as it is connected.
package struct JobID: Equatable, Sendable {
  package let number: Int64

  package init(_ number: Int64) { self.number = number }
}

/// What a producer says about itself when it connects.
package struct Identity: Equatable, Sendable {
  package enum Role: UInt8, Sendable {
    /// The role of `vitrine send`. Like the FIFO, a script is not a job, so its lines act directly
    /// on the shared state.
    case script = 0
    /// The role of a pipe, a file or an updater. A stream never delays Done, and its end is not an
    /// outcome.
    case stream = 1
    /// The role of `vitrine run`. A run is under way until it reports an outcome, and has failed if
    /// it vanishes before that.
    case run = 2
  }

  package let role: Role
  /// The producer's process ID.
  package let process: Int32
  /// The IDs of the producer's parent, grandparent and so on. They reveal a `run` inside a `run`.
  package let ancestors: [Int32]

  package init(role: Role, process: Int32 = 0, ancestors: [Int32] = []) {
    self.role = role
    self.process = process
    self.ancestors = ancestors
  }
}

/// An event and the time at which it happened, which can be long before the event is read.
package struct Update {
  package var event: Event
  package var time: Seconds
  /// The picture that an `image` event names. The model only keeps it, and never reads it.
  package var image: File?

  package init(_ event: Event, at time: Seconds, image: File? = nil) {
    self.event = event
    self.time = time
    self.image = image
  }
}

/// What the board remembers of one producer.
struct Job {
  let id: JobID
  let identity: Identity
  /// When the job's command started. This is nil unless the job is a run with no outcome yet.
  var underWaySince: Seconds?
  /// The row that this job is a run of, and since when. This is nil once the run has an outcome.
  var task: (id: String, since: Seconds)?
  /// The step or span that this job entered itself, if any.
  var span: Span?
  /// When the job entered `span`.
  var enteredAt: Seconds = 0
  /// The job's last value, which is shown again when the job that replaced it has ended.
  var value: Event?
  /// The job's last message, which is kept for the same purpose as `value`.
  var message: String?
  /// When the job last started a command, entered a span or reported a value.
  var heardAt: Seconds = 0
  /// Whether the last run inside this one filled a step that reaches to the end of the bar.
  var hasFilledLastStep = false
  /// The failure of a run that ran beside this one. A run inside this one may clear that failure
  /// from the screen, but this run's own success must still not show Done.
  var failureBeside: ShownFailure?

  var isUnderWay: Bool { underWaySince != nil }

  /// Drops what the job said before a `@reset` that happened at `time`.
  mutating func forget(upTo time: Seconds) {
    if enteredAt <= time { span = nil }
    if let failure = failureBeside, failure.time <= time { failureBeside = nil }
    guard heardAt <= time else { return }
    value = nil
    message = nil
  }

  /// Whether this job's process descends from the process of `other`.
  func isInside(_ other: Job) -> Bool {
    identity.ancestors.contains(other.identity.process)
  }
}
