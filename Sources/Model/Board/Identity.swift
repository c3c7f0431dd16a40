import System

/// Tells one producer from the others.
///
/// The listener numbers its connections from 1, and a process its own jobs from -1 downwards. A
/// feeder picks a very large number for itself, under which each later listener knows it too.
package struct JobID: Comparable, Sendable {
  /// All writers of the FIFO together, since they cannot be told apart.
  package static var fifo: JobID { JobID(0) }
  /// The least number that a feeder may pick.
  package static let firstOfFeeders: Int64 = 1 << 48

  package let number: Int64

  package init(_ number: Int64) { self.number = number }

  package var isOfConnection: Bool { number > 0 && !isOfFeeder }
  package var isOfFeeder: Bool { number >= JobID.firstOfFeeders }

  /// Feeders come first, so that a passing client is added to a table's end and moves none of them.
  package static func < (first: JobID, second: JobID) -> Bool {
    first.isOfFeeder == second.isOfFeeder ? first.number < second.number : first.isOfFeeder
  }
}

/// What a producer says about itself.
package struct Identity: Equatable {
  package enum Role: UInt8 {
    /// The role of `vitrine send` and of the FIFO. The script behind them goes on when they have
    /// gone.
    case script
    /// The role of a pipe, a file, an updater or a program on the socket. A stream never delays
    /// Done, and its end is not an outcome.
    case stream
    /// The role of `vitrine run`. A run is under way until it reports an outcome, and has failed if
    /// it vanishes before that.
    case run
  }

  /// What has started a producer.
  package struct Origin: Equatable {
    /// The runs that the producer is inside of, with the outermost first.
    package var runs: [JobID]
    /// The script that has started it, or nil if a shell's prompt or a service manager has.
    package var script: Script?
    /// That script's process group. It costs less to find, and so is known even if `script` was not looked for.
    package var group: Int32?

    package init(runs: [JobID] = [], script: Script? = nil, group: Int32? = nil) {
      self.group = group
      self.runs = runs
      self.script = script
    }
  }

  package let role: Role
  /// This is nil if the producer has not said.
  package var origin: Origin?
  /// The row that `--task` names.
  package var row: String?
  /// The part of the bar that `--step` or `--span` names.
  package var span: Span?
  /// Whether a run takes all its progress from what tools print. The output of a run inside it
  /// passes through it, so it overhears what that run has reported already.
  package var overhears = false
  /// The files that a feeder asks the listener to keep for its job.
  package var paths = JobPaths()

  /// Whether this is a run that is neither a row nor a step of something larger.
  package var isWholeJob: Bool { role == .run && row == nil && span == nil }

  package init(_ role: Role, origin: Origin? = nil) {
    self.role = role
    self.origin = origin
  }

  package func isInside(_ run: JobID) -> Bool { origin?.runs.contains(run) == true }
}

/// The process of a script.
package struct Script: Equatable {
  /// How a listener can learn that the script has ended.
  package enum Trace: Equatable {
    /// The process has the same ID for the listener.
    case processID
    /// The script is in another PID namespace. This descriptor becomes readable when it ends.
    case descriptor(File)
    case none

    package static func == (first: Trace, second: Trace) -> Bool {
      switch (first, second) {
      case (.processID, .processID), (.none, .none): true
      case (.descriptor(let one), .descriptor(let other)): one === other
      case (.processID, _), (.descriptor, _), (.none, _): false
      }
    }
  }

  package enum End: Equatable {
    case succeeded
    case failed(status: Int)
    /// It was asked to stop, as at a reboot, or the kernel does not tell how it has ended.
    case withoutOutcome
  }

  /// The ID that the process has in its own PID namespace.
  package let process: Int32
  /// When the process started, or nil if /proc does not tell.
  package let startedAt: Seconds?
  /// The script's parent, its grandparent and so on, as far as they are in its session.
  package let callers: [Int32]
  package var trace = Trace.none

  package init(process: Int32, startedAt: Seconds?, callers: [Int32] = []) {
    self.process = process
    self.startedAt = startedAt
    self.callers = callers
  }

  /// Whether this is `other` itself, or a helper or a wrapper that `other` has started.
  func isPart(of other: Script) -> Bool {
    process == other.process || callers.contains(other.process)
  }
}

/// An event, with when it happened, which can be long before it is read.
package struct Update {
  package var event: Event
  package var time: Seconds
  /// The event's serial in its feeder's report, or nil if it does not come from a feeder.
  package var serial: Int64?
  /// The picture that an `image` label names. The model only keeps it, and never reads it.
  package var image: File?

  package init(_ event: Event, at time: Seconds, serial: Int64? = nil, image: File? = nil) {
    self.event = event
    self.time = time
    self.serial = serial
    self.image = image
  }
}
