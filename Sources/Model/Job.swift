import System

/// Tells one producer from the others, for as long as it is connected.
package struct JobID: Equatable, Sendable {
  package let number: Int64

  package init(_ number: Int64) { self.number = number }
}

/// What a producer says about itself.
package struct Identity: Equatable, Sendable {
  package enum Role: UInt8, Sendable {
    /// `vitrine send`. Like the FIFO, it is no job: its lines act on the shared state.
    case script = 0
    /// A pipe, a file or an updater. It never delays Done, and its end means nothing.
    case stream = 1
    /// `vitrine run`. It is under way until its outcome, and has failed if it vanishes before that.
    case run = 2
  }

  package let role: Role
  package let process: Int32
  /// The processes above it, by which a `run` inside a `run` is known.
  package let ancestors: [Int32]

  package init(role: Role, process: Int32 = 0, ancestors: [Int32] = []) {
    self.role = role
    self.process = process
    self.ancestors = ancestors
  }
}

/// An event, and when it happened. That can be long before it is read.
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
  /// When its command started. Nil for all but a run that has no outcome yet.
  var underWaySince: Seconds?
  /// The step or span that it entered itself.
  var span: Span?
  var enteredAt: Seconds = 0
  /// Its last value and message, to show again when the job that replaced them has ended.
  var value: Event?
  var message: String?
  var heardAt: Seconds = 0
  /// The last run inside it filled a step that reaches to the end of the bar.
  var hasFilledLastStep = false
  /// The failure of a run beside it. A run inside it may clear that from the screen, but its own
  /// success must not show Done.
  var failureBeside: ShownFailure?

  var isUnderWay: Bool { underWaySince != nil }

  /// Drops what it said before a `@reset` at `time`.
  mutating func forget(upTo time: Seconds) {
    if enteredAt <= time { span = nil }
    if failureBeside?.time ?? time <= time { failureBeside = nil }
    guard heardAt <= time else { return }
    value = nil
    message = nil
  }

  func isInside(_ other: Job) -> Bool { identity.ancestors.contains(other.identity.process) }
}
