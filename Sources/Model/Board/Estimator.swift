import CSystem
import System

/// The time left and the rate, as they are shown. A figure that is unknown is nil.
package struct Estimate: Equatable, Sendable {
  package var secondsLeft: Int?
  /// Otherwise the time is that until the current step or span is full.
  package var isForWholeJob = true
  package var bytesPerSecond: Double?

  package init(secondsLeft: Int?, bytesPerSecond: Double?) {
    self.secondsLeft = secondsLeft
    self.bytesPerSecond = bytesPerSecond
  }

  /// Rounds a time left to what is worth saying: up to 5 s under a minute, and else to minutes.
  package static func rounded(_ seconds: Seconds) -> Int {
    let isShort = seconds <= 55
    let step: Seconds = isShort ? 5 : 60
    return Int(max(1, (seconds / step).rounded(isShort ? .up : .toNearestOrAwayFromZero)) * step)
  }
}

/// Estimates the time left and the rate from a mean in which older progress counts less and less.
///
/// The estimator keeps sums of the time and of the progress between updates. At each update it
/// multiplies the sums by e^(-seconds since the last update / 15) before it adds to them. The time
/// left is the remaining progress times the ratio of the two sums.
///
/// For example, with one update a second, the factor is 0.936:
///
///     time  overall  sum of time  sum of progress  time left                   shown
///     0     0%
///     1     2%       1            2%
///     2     4%       1.94         3.87%
///     3     6%       2.81         5.62%            94 * 2.81 / 5.62 = 47 s     50 s
///     4     14%      3.63         13.26%           86 * 3.63 / 13.26 = 23.5 s  25 s
package struct Estimator {
  /// What one update reported.
  private struct Sample {
    let time: Seconds
    let overall: Double
    let bytes: Int64?
    let span: Span?
    let generation: UInt32
  }

  /// After this time, an update counts 1/e times as much as it did at first.
  private static let memory: Seconds = 15
  /// Before this much time has passed and this many updates have come, a figure would be a guess.
  private static let warmUpTime: Seconds = 3
  private static let warmUpUpdates = 3
  /// The count of updates stops here, so that it cannot overflow.
  private static let largestUpdateCount = 1000
  /// The figures change at most once in this time.
  private static let refreshInterval: Seconds = 1

  /// The figures expire when no update has come for this many of the usual intervals, but no
  /// sooner than after the shortest lifetime.
  private static let lifetimeInIntervals = 3.0
  private static let shortestLifetime: Seconds = 5

  /// A time left of 100 hours or more is not shown.
  private static let longestTimeLeft: Seconds = 360_000
  /// The time left goes up only if the new figure is at least the old one times this factor, plus
  /// the margin.
  private static let risingFactor = 1.25
  private static let risingMargin: Seconds = 5

  /// The newest sample, or nil if nothing is being measured.
  private var lastSample: Sample?
  private var firstSampleTime: Seconds = 0
  private var updateCount = 0

  // In these sums, older updates count less.
  private var timeSum: Seconds = 0
  private var progressSum = 0.0
  private var byteSum = 0.0
  private var updateSum = 0.0

  /// The figures, which hold until `expiry`.
  private(set) var shown: Estimate?
  private var refreshedAt = -Seconds.infinity

  package init() {}

  /// The time at which the work counts as stalled and the figures go, or minus infinity if there
  /// are no figures.
  package var expiry: Seconds {
    guard shown != nil, let lastSample else { return -.infinity }
    let lifetime = Estimator.lifetimeInIntervals * timeSum / updateSum
    return lastSample.time + max(Estimator.shortestLifetime, lifetime)
  }

  /// Returns the figures to show at `time`, or nil if there are none yet or they have expired.
  package func estimate(at time: Seconds) -> Estimate? {
    time < expiry ? shown : nil
  }

  /// Takes in how the work stands. The estimator starts afresh if there is nothing to measure, or if the
  /// progress has gone backwards.
  package mutating func note(_ work: Work, at time: Seconds) {
    let goal = work.span?.end ?? 1
    guard Estimator.canMeasure(work, goal: goal) else {
      self = Estimator()
      return
    }
    let sample = Sample(
      time: time, overall: work.overall, bytes: work.bytes, span: work.span,
      generation: work.generation)
    guard let previous = lastSample, Estimator.continues(previous, with: sample) else {
      self = Estimator()
      firstSampleTime = time
      lastSample = sample
      return
    }
    let hasMoved = sample.overall > previous.overall || sample.bytes != previous.bytes
    guard hasMoved else { return }

    addToSums(from: previous, to: sample)
    lastSample = sample
    guard isRefreshDue(at: time) else { return }
    refreshedAt = time
    let secondsLeft = (goal - sample.overall) * timeSum / progressSum
    let hasRate = sample.bytes != nil && byteSum > 0
    shown = Estimate(
      secondsLeft: steadied(secondsLeft), bytesPerSecond: hasRate ? byteSum / timeSum : nil)
  }

  private static func canMeasure(_ work: Work, goal: Double) -> Bool {
    switch work.status {
    case .running: work.overall < goal
    case .busy: work.bytes != nil
    case .done, .failed, .notice: false
    }
  }

  /// Returns whether this is the same step of the same work, and nothing has gone backwards.
  private static func continues(_ previous: Sample, with sample: Sample) -> Bool {
    sample.span == previous.span && sample.generation == previous.generation
      && sample.overall >= previous.overall && (sample.bytes ?? 0) >= (previous.bytes ?? 0)
  }

  private mutating func addToSums(from previous: Sample, to sample: Sample) {
    let interval = sample.time - previous.time
    let bytes = sample.bytes ?? 0
    // The first sample that has bytes adds none, because there is nothing to compare it with.
    let newBytes = bytes - (previous.bytes ?? bytes)
    let decay = exp(-interval / Estimator.memory)

    timeSum = timeSum * decay + interval
    progressSum = progressSum * decay + (sample.overall - previous.overall)
    byteSum = byteSum * decay + Double(newBytes)
    updateSum = updateSum * decay + 1
    updateCount = min(updateCount + 1, Estimator.largestUpdateCount)
  }

  private func isRefreshDue(at time: Seconds) -> Bool {
    let isWarm =
      time - firstSampleTime >= Estimator.warmUpTime && updateCount >= Estimator.warmUpUpdates
    return isWarm && time - refreshedAt >= Estimator.refreshInterval
  }

  /// Rounds a time left, or returns nil if it is too long or is no number. The result goes down
  /// readily, but goes up only if the figure on screen is clearly wrong.
  private func steadied(_ seconds: Seconds) -> Int? {
    guard seconds >= 0, seconds < Estimator.longestTimeLeft else { return nil }
    if let old = shown?.secondsLeft {
      let clearlyLonger = Double(old) * Estimator.risingFactor + Estimator.risingMargin
      if seconds > Double(old) && seconds < clearlyLonger { return old }
    }
    return Estimate.rounded(seconds)
  }
}
