import Graphics

/// A part of the bar, in shares of it. On a round bar it may run on past 1.
struct Stretch: Equatable {
  var start: Double
  var end: Double
}

/// What a bar shows in one frame.
package struct BarState: Equatable {
  /// Where the runner of a still busy look stands: halfway.
  static let restingPhase = 0.25

  package var value: Double
  /// While busy, how far the runner is through its round, 0..<1.
  package var runnerPhase: Double?
  /// Seconds since the shimmer set out, while it is on its way.
  package var shimmerAge: Double?

  /// How many of `count` equal parts are full. 0.29 is just under 29/100 in binary.
  package func filled(of count: Int) -> Int { Int(floorOf: value * Double(count) + 1e-9) }

  /// The busy look: a faint stretch that swings through the empty part, or through the whole
  /// bar where little is empty. On an empty bar that `orbits` it goes round instead.
  func runner(orbits: Bool = false) -> Stretch? {
    guard let phase = runnerPhase else { return nil }
    if orbits && value == 0 { return Stretch(start: phase * 2, end: phase * 2 + 0.25) }
    let base = value > 0.85 ? 0 : value
    let swing = 0.5 + 0.5 * Double(direction(turns: phase).y)
    let start = base + (1 - base) * 0.75 * swing
    return Stretch(start: start, end: start + (1 - base) * 0.25)
  }

  /// The runner in whole segments, at least one.
  func runnerSegments(of count: Int, orbits: Bool = false) -> Range<Int> {
    guard let runner = runner(orbits: orbits) else { return 0..<0 }
    let length = max(1, Int(nearest: (runner.end - runner.start) * Double(count)))
    let first = Int(nearest: runner.start * Double(count))
    let start = orbits && value == 0 ? first : min(first, count - length)
    return start..<start + length
  }
}

extension Rect {
  /// A pill over a stretch of this.
  func pill(_ stretch: Stretch, radius: Double) -> Pill {
    Pill(
      from: Double(x) + Double(width) * stretch.start, to: Double(x) + Double(width) * stretch.end,
      rows: self, radius: radius)
  }
}
