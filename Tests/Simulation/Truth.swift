/// What the screen must say, worked out from the promises and from all that really happened, in
/// the order in which it happened. It shares no code with `JobBoard`.
struct Truth {
  enum Failure {
    case standing
    case none
    /// The listener cannot know: a message was lost with its predecessor, or the order of a
    /// run's death and another event cannot be told.
    case unknowable
  }

  private(set) var failure = Failure.none
  /// The last thing that happened was the success of the last run.
  private(set) var isDone = false
  /// Where the bar must stand, if the last thing that happened was a value, and whose that was.
  private(set) var value: (overall: Double, job: Int32?)?
  private(set) var underWay: [Identity] = []
  /// The runs that have had another fail beside them, since the last `@reset`.
  private var besideFailure: [Identity] = []
  /// The runs for which the listener cannot know that.
  private var perhapsBesideFailure: [Identity] = []

  /// `isInDoubt`: the listener does not know yet of a run that is under way, or that one has died.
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

  mutating func move(to overall: Double?, by job: Int32?) {
    forgetBar()
    if failure == .none, let overall { value = (overall, job) }
  }

  /// `survivors` are the feeders that knew all that the listener knew.
  mutating func listenerDies(survivors: [Int32]?) {
    isDone = false
    perhapsBesideFailure += besideFailure
    if survivors?.contains(where: { $0 == value?.job }) != true { value = nil }
    guard let survivors else { return loseTrack() }
    if survivors.isEmpty { failure = .none }
  }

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
