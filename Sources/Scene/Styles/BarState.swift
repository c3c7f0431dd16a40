import Graphics
import System

/// What a bar shows in one frame.
package struct BarState: Equatable {
  /// The phase of a runner that stands still, which puts a swinging runner halfway along its path.
  static let restingPhase = 0.25

  /// The runner's length, as a share of the path that it moves along.
  private static let runnerLength = 0.25
  /// How often an orbiting runner goes round the bar in one round of its phase.
  private static let orbitsPerRound = 2.0
  /// Above this value so little of the bar is empty that the runner swings through all of it.
  static let nearlyFull = 0.85
  /// This much is added before rounding down, because 0.29, say, is just under 29/100 in binary.
  private static let roundingTolerance = 1e-9

  /// The share of the bar that is filled, 0...1.
  package var value: Double
  /// How far the runner is through its round, 0..<1, or nil if the bar is not busy.
  package var runnerPhase: Double?
  /// The seconds since the shimmer set out, or nil if no shimmer is on its way.
  package var shimmerAge: Double?
  /// Whether the runner stands for work that has stalled, rather than for an unknown amount.
  var isStalled = false
  var horizon = Horizon()

  /// Returns how many of `count` equal parts of the bar are completely filled.
  package func filled(of count: Int) -> Int {
    Int(floorOf: value * Double(count) + BarState.roundingTolerance)
  }

  /// The value as a percentage, rounded down.
  var percent: Int { filled(of: 100) }

  /// The stretch that is filled.
  var fill: Stretch { Stretch(start: 0, end: value) }

  /// How far the runner of `beam` is on its way across, 0...1, or nil if there is none. It starts
  /// in the middle of its way, so that it shows at once, and stands there when it is still.
  var crossing: Double? {
    runnerPhase.map { phase in
      let share = phase + 0.5 - BarState.restingPhase
      return Double(smoothStep(Float(share - share.rounded(.down))))
    }
  }

  /// Whether the runner of `beam` moves inside the fill, and not through the empty part.
  var runsInsideFill: Bool { isStalled || value > BarState.nearlyFull }

  /// Returns the runner, which is the faint moving stretch of the busy look, or nil if the bar is
  /// not busy.
  ///
  /// The runner swings to and fro through the empty part of the bar, or through the whole bar if
  /// little is empty. With `orbits`, the runner of an empty bar goes round and round instead.
  func runner(orbits: Bool = false) -> Stretch? {
    guard let phase = runnerPhase else { return nil }
    if orbits && value == 0 {
      let start = phase * BarState.orbitsPerRound
      return Stretch(start: start, end: start + BarState.runnerLength)
    }
    let pathStart = value > BarState.nearlyFull ? 0 : value
    let pathLength = 1 - pathStart
    // The swing follows a cosine from 0 to 1 and back.
    let swing = 0.5 + 0.5 * Double(direction(turns: phase).y)
    let start = pathStart + pathLength * (1 - BarState.runnerLength) * swing
    return Stretch(start: start, end: start + pathLength * BarState.runnerLength)
  }

  /// Returns which of `count` segments the runner lights: at least one while the bar is busy, and
  /// none otherwise. The segments of an orbiting runner may be numbered past `count`.
  func runnerSegments(of count: Int, orbits: Bool = false) -> Range<Int> {
    guard let runner = runner(orbits: orbits) else { return 0..<0 }
    let length = max(1, Int(nearest: (runner.end - runner.start) * Double(count)))
    let nearestStart = Int(nearest: runner.start * Double(count))
    let isOrbiting = orbits && value == 0
    let start = isOrbiting ? nearestStart : min(nearestStart, count - length)
    return start..<start + length
  }
}
