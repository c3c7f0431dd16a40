/// What the screen must say, worked out from the promises and from all that really happened, in
/// the order in which it happened. It shares no code with `JobBoard`.
struct Truth {
  enum Failure {
    case standing
    case none
    /// The listener cannot know whether a failure stands. Either a message was lost with an earlier
    /// listener, or the order of a run's death and another event cannot be told.
    case unknowable
  }

  /// A position of the bar, and who reported it.
  struct Value {
    let overall: Double
    /// The process ID of the feeder, or nil for a script.
    let job: Int32?
  }

  private(set) var failure = Failure.none
  /// Whether the last thing that happened was the success of the last run.
  private(set) var isDone = false
  /// Where the bar must stand. This is nil unless the last thing that happened was a value.
  private(set) var value: Value?
  private(set) var underWay: [Identity] = []
  /// The runs that have had another run fail beside them since the last `@reset`.
  private var besideFailure: [Identity] = []
  /// The runs for which the listener cannot know whether another run has failed beside them.
  private var perhapsBesideFailure: [Identity] = []

  /// `isInDoubt` means that the listener does not know yet of a run that is under way, or of a
  /// run's death.
  mutating func runStarts(_ run: Identity, isInDoubt: Bool) {
    forgetBar()
    let isAlone = underWay.allSatisfy { run.ancestors.contains($0.process) }
    underWay.append(run)
    if isInDoubt {
      loseTrack()
    } else if isAlone {
      failure = .none
    }
  }

  mutating func runEnds(_ run: Identity, succeeded: Bool) {
    forgetBar()
    underWay.removeAll { $0 == run }
    if !succeeded {
      failure = .standing
      besideFailure += underWay.filter { !run.ancestors.contains($0.process) }
    } else if failure != .standing && perhapsBesideFailure.contains(run) {
      failure = .unknowable
    } else if besideFailure.contains(run) {
      failure = .standing
    }
    isDone = failure == .none && underWay.isEmpty
  }

  mutating func fail() {
    forgetBar()
    failure = .standing
  }

  mutating func reset(isInDoubt: Bool) {
    forgetBar()
    failure = isInDoubt ? .unknowable : .none
    perhapsBesideFailure = isInDoubt ? underWay : []
    besideFailure = []
  }

  /// Notes a value. `overall` is nil if its place on the bar is not known.
  mutating func move(to overall: Double?, by job: Int32?) {
    forgetBar()
    if failure == .none, let overall { value = Value(overall: overall, job: job) }
  }

  /// `survivors` are the feeders that knew all that the listener knew. It is nil if messages were
  /// still on their way.
  mutating func listenerDies(survivors: [Int32]?) {
    isDone = false
    perhapsBesideFailure += besideFailure
    let isValueRemembered = survivors?.contains { $0 == value?.job } ?? false
    if !isValueRemembered { value = nil }
    guard let survivors else {
      loseTrack()
      return
    }
    if survivors.isEmpty { failure = .none }
  }

  /// Notes that something has happened which the listener cannot know of.
  mutating func loseTrack() {
    forgetBar()
    failure = .unknowable
    perhapsBesideFailure = underWay
  }

  private mutating func forgetBar() {
    isDone = false
    value = nil
  }
}
