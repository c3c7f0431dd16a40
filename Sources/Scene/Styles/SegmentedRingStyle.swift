import CSystem
import Graphics
import Settings

/// A ring of arcs, each of which is either wholly lit or not lit at all. A segment is an arc
/// followed by a gap of the same length.
enum SegmentedRingStyle {
  /// Half the length of an arc or of a gap, as a share of a segment.
  private static let halfArc = 0.25

  static var entry: StyleEntry {
    StyleEntry(name: "segmented-ring", form: .round) { context in
      let (track, band) = RingStyle.shapes(context)
      let count = context.settings.bar.segments
      return ArcBar(
        context, band: band, track: track, roundCaps: false,
        pattern: { x, y in coverageOfArcs(x, y, count: count) },
        stretches: { bar in stretches(of: bar, count: count) })
    }
  }

  /// Returns how much of a pixel lies on an arc. The point is measured from the ring's centre.
  private static func coverageOfArcs(_ x: Float, _ y: Float, count: Int) -> Float {
    let radiansPerSegment = 2 * Float.pi / Float(count)
    // The position is counted in segments, and is a whole number in the middle of each arc.
    let position = atan2f(x, -y) / radiansPerSegment - Float(halfArc)
    let depthInSegments = Float(halfArc) - abs(position - position.rounded())
    return coverage(inside: depthInSegments * radiansPerSegment * length(x, y))
  }

  private static func stretches(of bar: BarState, count: Int) -> ArcBar.Stretches {
    let runner = bar.runnerSegments(of: count, orbits: true)
    return ArcBar.Stretches(
      fill: stretch(over: 0..<bar.filled(of: count), count: count),
      runner: runner.isEmpty ? nil : stretch(over: runner, count: count))
  }

  /// Returns the stretch from the middle of the gap before `segments` to the middle of their last
  /// gap, so that its ends cut no arc.
  private static func stretch(over segments: Range<Int>, count: Int) -> Stretch {
    Stretch(
      start: (Double(segments.lowerBound) - halfArc) / Double(count),
      end: (Double(segments.upperBound) - halfArc) / Double(count))
  }
}
