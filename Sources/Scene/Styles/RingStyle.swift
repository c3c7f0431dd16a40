import Graphics
import Settings

/// An arc with round caps on a slightly wider track, so that a rim of the track stays visible.
enum RingStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "ring", form: .round) { context in
      let (track, band) = shapes(context)
      return ArcBar(context, band: band, track: track)
    }
  }

  /// Returns the track, and the narrower band that the fill moves along. The rim on each side takes
  /// at most a quarter of the thickness.
  static func shapes(_ context: BarContext) -> (track: Annulus, band: Annulus) {
    let thickness = Double(context.thickness)
    let rim = min(context.pixels(context.settings.bar.rim), thickness / 4)
    let track = Annulus(in: context.frame, inset: 0, thickness: thickness)
    let band = Annulus(in: context.frame, inset: rim, thickness: thickness - 2 * rim)
    return (track, band)
  }
}
