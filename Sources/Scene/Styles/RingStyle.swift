import Graphics
import Settings

/// An arc with round caps on a slightly wider track, so that a rim of track stays.
enum RingStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "ring", form: .round) { context in
      let (track, band) = shapes(context)
      return ArcBar(context, band: band, track: track)
    }
  }

  static func shapes(_ context: BarContext) -> (track: Annulus, band: Annulus) {
    let thickness = Double(context.thickness)
    let rim = min(context.pixels(context.settings.bar.rim), thickness / 4)
    return (
      Annulus(in: context.frame, inset: 0, thickness: thickness),
      Annulus(in: context.frame, inset: rim, thickness: thickness - 2 * rim)
    )
  }
}
