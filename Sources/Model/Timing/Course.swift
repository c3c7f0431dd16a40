import System

/// How far one run has come through a `Timing`.
///
/// Each point is worth the time that passed before it in the recording, and the run earns that when it
/// reaches the point. So the order of parallel rows does not matter, and only a report moves the bar.
///
///     recorded     a begins 0 s    a 50% 2 s    b 50% 3 s    a ends 4 s    b ends 10 s
///     worth                        2 s          1 s          1 s           6 s
///     a run with `a` finished and `b` at 25% has earned 2 + 1 + 0.5 of 10 s
struct Course {
  /// A point that never came is passed over when so many later ones have.
  private static let witnessCount = 3
  /// A bar that has gone this many percent beyond its recording belongs to another job.
  private static let mostExtraPercent = 50
  private static let mostPercentOfStillBar = 10
  /// The recording's pace counts for as much as this share of the run does.
  private static let weightOfRecording = 0.03
  /// A run whose pace differs by more than this factor has left the recording.
  private static let mostPaceFactor = 4.0
  /// The next report is overdue after this many times its usual wait, and this margin.
  private static let overdue = (factor: 3.0, margin: 5.0)
  /// The bar is full only at Done.
  private static let mostShare = 0.99

  let timing: Timing
  /// The indices of each track's points.
  private var tracks = SortedTable<Timing.Track, [Int]>()
  /// The share of each point that has been earned.
  private var shares: [Double]
  private var earned: Seconds = 0
  /// The part of `earned` that took no time, since rows were skipped or had been done before.
  private var given: Seconds = 0
  /// When the run last earned something, in seconds since its start.
  private var movedAt: Seconds = 0
  /// The highest indices that have been reached, in rising order.
  private var witnesses: [Int] = []
  private var passedCount = 0
  private var hasMatch = false
  private var isComplete = false
  /// Whether the run has a row or a step that the recording lacks.
  private(set) var isAstray = false

  init(_ timing: Timing) {
    self.timing = timing
    shares = [Double](repeating: 0, count: timing.points.count)
    for (index, point) in timing.points.enumerated() {
      tracks[point.track] = (tracks[point.track] ?? []) + [index]
    }
  }

  /// The share of the job's time that has passed, or nil if the recording says nothing of this run.
  var share: Double? {
    guard hasMatch && !isAstray else { return nil }
    return isComplete ? 1 : min(Course.mostShare, earned / timing.length)
  }

  /// Takes in that a track has come to `level`, `time` after the start. A level below 0 only says that
  /// the track is planned.
  mutating func reach(_ track: Timing.Track, level: Double, at time: Seconds, isGiven: Bool) {
    guard let indices = tracks[track] else {
      // Any command has a bar, which may never move.
      if track.kind == .task || (track.kind == .bar && level > 0) { isAstray = true }
      return
    }
    let before = earned
    var lower = 0.0
    for index in indices {
      let wanted = Double(timing.points[index].level)
      guard level >= wanted else {
        let isValue = timing.points[index].level < Timing.Point.finished
        if isValue && level > lower { earn((level - lower) / (wanted - lower), of: index) }
        lower = level
        break
      }
      if shares[index] < 1 && !isGiven { noteWitness(index) }
      earn(1, of: index)
      lower = wanted
    }
    let allowance = lower > 0 ? Course.mostExtraPercent : Course.mostPercentOfStillBar
    if track.kind == .bar && level > lower + Double(allowance) { isAstray = true }
    // That a command has started is true of any job.
    if track.kind != .bar || level > 0 || earned > 0 { hasMatch = true }
    if isGiven { given += earned - before }
    if earned > before { movedAt = time }
  }

  /// Whether the recording has spent more than a moment on a track.
  func knowsTime(of track: Timing.Track) -> Bool {
    (tracks[track] ?? []).reduce(0) { $0 + timing.gap(before: $1) } > timing.length / 50
  }

  /// Fills the bar, for a job that has no Done.
  mutating func complete() { isComplete = true }

  private mutating func earn(_ share: Double, of index: Int) {
    guard share > shares[index] else { return }
    earned += (share - shares[index]) * timing.gap(before: index)
    shares[index] = share
  }

  /// A message or a unit may be missing from this run. A row is never passed over.
  private mutating func noteWitness(_ index: Int) {
    witnesses = Array((witnesses + [index]).sorted().suffix(Course.witnessCount))
    guard witnesses.count == Course.witnessCount else { return }
    while passedCount < witnesses[0] {
      if timing.points[passedCount].track.kind != .task { earn(1, of: passedCount) }
      passedCount += 1
    }
  }

  /// `start` is when the run began. This is nil if the run has departed from the recording.
  func forecast(start: Seconds) -> Forecast? {
    guard share != nil && !isComplete else { return nil }
    let prior = timing.length * Course.weightOfRecording
    let pace = (movedAt + prior) / (earned - given + prior)
    guard max(pace, 1 / pace) <= Course.mostPaceFactor else { return nil }
    // The very next point may be one that never comes, so the longest of a few is taken.
    let open = (0...shares.count).lazy.filter { $0 == shares.count || shares[$0] < 1 }
    let waits = open.prefix(Course.witnessCount).map { index in
      pace * timing.gap(before: index) * (index < shares.count ? 1 - shares[index] : 1)
    }
    let wait = waits.max() ?? 0
    let left = pace * max(0, timing.length - earned)
    let lastReport = start + movedAt
    return Forecast(
      end: lastReport + left, leastLeft: max(0, left - wait),
      expiry: lastReport + Course.overdue.factor * wait + Course.overdue.margin)
  }
}

/// When a job that follows its recording will end.
package struct Forecast: Equatable, Sendable {
  package let end: Seconds
  /// The time left counts down no further than this before the next report.
  package let leastLeft: Seconds
  /// When that report is so late that the forecast no longer holds.
  package let expiry: Seconds

  package init(end: Seconds, leastLeft: Seconds, expiry: Seconds) {
    self.end = end
    self.leastLeft = leastLeft
    self.expiry = expiry
  }

  package func secondsLeft(at time: Seconds) -> Int? {
    time < expiry ? max(1, Int(nearest: max(end - time, leastLeft))) : nil
  }
}
