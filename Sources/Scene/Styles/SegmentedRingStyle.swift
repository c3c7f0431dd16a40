import CSystem
import Graphics
import Settings

/// A ring of equal arcs and gaps. The arcs light whole.
enum SegmentedRingStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "segmented-ring", form: .round) { context in
      let (track, band) = RingStyle.shapes(context)
      let count = context.settings.bar.segments

      func pattern(_ x: Float, _ y: Float) -> Float {
        let pitch = 2 * Float.pi / Float(count)
        // An arc's middle is a quarter of a pitch past its start.
        let place = atan2f(x, -y) / pitch - 0.25
        return coverage(inside: (0.25 - abs(place - place.rounded())) * pitch * length(x, y))
      }
      // From the middle of one gap to the middle of another.
      func stretch(_ segments: Range<Int>) -> Stretch {
        Stretch(
          start: (Double(segments.lowerBound) - 0.25) / Double(count),
          end: (Double(segments.upperBound) - 0.25) / Double(count))
      }
      return ArcBar(context, band: band, track: track, roundCaps: false, pattern: pattern) { bar in
        let running = bar.runnerSegments(of: count, orbits: true)
        return (stretch(0..<bar.filled(of: count)), running.isEmpty ? nil : stretch(running))
      }
    }
  }
}
