import CSystem
import Model
import System

package struct Estimate: Equatable, Sendable {
  /// Until the current step or span is full, rounded up to what is worth saying.
  package var secondsLeft: Int?
  package var bytesPerSecond: Double?
}

/// Time left and rate, from a mean in which older progress counts less and less.
package struct Estimator {
  private static let memory: Seconds = 15
  /// Before this much time and so many updates, a figure would be a guess.
  private static let warmUp: (time: Seconds, updates: Int) = (3, 3)
  private static let refreshInterval: Seconds = 1

  private var last: (time: Seconds, overall: Double, bytes: Int64?)?
  private var elapsed = 0.0
  private var progress = 0.0
  private var bytes = 0.0
  private var updates = 0.0
  private var firstTime = 0.0
  private var updateCount = 0
  private var refreshed = -Seconds.infinity
  private var shown: Estimate?

  package init() {}

  /// When the work counts as stalled and the figures go, if there are any.
  var expiry: Seconds {
    guard shown != nil, let last else { return -.infinity }
    return last.time + max(5, 3 * elapsed / updates)
  }

  package func estimate(at time: Seconds) -> Estimate? { time < expiry ? shown : nil }

  package mutating func note(_ state: ProgressState, at time: Seconds) {
    let goal = state.span?.end ?? 1
    guard
      state.status == .running ? state.overall < goal : state.status == .busy && state.bytes != nil
    else {
      self = Estimator()
      return
    }
    guard let previous = last, state.overall >= previous.overall,
      state.bytes ?? 0 >= previous.bytes ?? 0
    else {
      self = Estimator()
      firstTime = time
      last = (time, state.overall, state.bytes)
      return
    }
    guard state.overall > previous.overall || state.bytes != previous.bytes else { return }

    let kept = exp(-(time - previous.time) / Estimator.memory)
    elapsed = elapsed * kept + (time - previous.time)
    progress = progress * kept + (state.overall - previous.overall)
    bytes = bytes * kept + Double((state.bytes ?? 0) - (previous.bytes ?? state.bytes ?? 0))
    updates = updates * kept + 1
    updateCount = min(updateCount + 1, 1000)
    last = (time, state.overall, state.bytes)

    guard time - firstTime >= Estimator.warmUp.time, updateCount >= Estimator.warmUp.updates,
      time - refreshed >= Estimator.refreshInterval
    else { return }
    refreshed = time
    shown = Estimate(
      secondsLeft: steadied((goal - state.overall) * elapsed / progress),
      bytesPerSecond: state.bytes != nil && bytes > 0 ? bytes / elapsed : nil)
  }

  /// Counts down readily, and up only when the old figure is clearly wrong.
  private func steadied(_ seconds: Seconds) -> Int? {
    guard seconds >= 0, seconds < 100 * 3600 else { return nil }
    if let old = shown?.secondsLeft, seconds > Double(old), seconds < Double(old) * 1.25 + 5 {
      return old
    }
    let unit: Seconds = seconds <= 55 ? 5 : 60
    return Int(max(1, (seconds / unit).rounded(unit == 5 ? .up : .toNearestOrAwayFromZero)) * unit)
  }
}
