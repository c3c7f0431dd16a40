import Graphics
import Settings

/// One thin arc with round caps, and no track.
enum DonutStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "donut", form: .round, thickness: 4) { context in
      let inset = context.pixels(context.settings.bar.inset ?? .points(4))
      let band = Annulus(in: context.frame, inset: inset, thickness: Double(context.thickness))
      return ArcBar(context, band: band, track: nil)
    }
  }
}
