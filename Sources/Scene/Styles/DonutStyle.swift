import Graphics
import Settings

/// One thin arc with round caps, and no track.
enum DonutStyle {
  /// The distance from the frame to the arc in points, where the settings give none.
  private static let usualInset = 4.0

  static var entry: StyleEntry {
    StyleEntry(name: "donut", form: .round, thickness: 4) { context in
      let inset = context.pixels(context.settings.bar.inset ?? .points(usualInset))
      let band = Annulus(in: context.frame, inset: inset, thickness: Double(context.thickness))
      return ArcBar(context, band: band, track: nil)
    }
  }
}
