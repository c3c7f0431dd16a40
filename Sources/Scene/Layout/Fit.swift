/// How much the layout gives up in order to fit a screen. A new `Fit` gives up nothing.
///
/// The layout tries the fits of `sequence` in turn, and takes the first with which its blocks fit.
/// Each fit keeps the concessions of those before it.
///
/// For example, at 800x480 a ring is 149 pixels across and has a gap of 24 pixels above it. If the
/// blocks are too high, the first concession narrows that gap to 17. The second also limits the
/// message to two lines, and the third also shrinks the ring to 126 pixels.
struct Fit {
  /// A picture whose size the settings give keeps that size until `pictureScale` is this low.
  private static let scaleThatShrinksSetSizes = 0.5

  /// The factor for the gaps between blocks, and for the padding around them.
  var gapScale = 1.0
  /// The factor for the sizes of the logo, a round bar and the picture of `@image`.
  var pictureScale = 1.0
  /// The factor for the sizes of text. With 0, all text has the smallest size.
  var textScale = 1.0
  /// The size in pixels below which text does not shrink.
  var smallestTextSize = 10

  // These limits on the numbers of lines apply on top of the limits in the settings.
  var titleLines = Int.max
  var messageLines = Int.max
  var footerLines = Int.max
  var logLines = Int.max
  var failureLines = Int.max

  var showsDetails = true
  var showsLogo = true
  var showsCaption = true

  /// Returns the factor for one picture. A size that the settings give holds out longer than a
  /// size that the layout has chosen.
  func scaleOfPicture(hasSetSize: Bool) -> Double {
    hasSetSize && pictureScale > Fit.scaleThatShrinksSetSizes ? 1 : pictureScale
  }

  /// All fits from the loosest to the tightest, which give up what matters least first. The bar
  /// and the rows of `@info` always stay.
  static var sequence: [Fit] {
    let concessions: [(inout Fit) -> Void] = [
      { $0.gapScale = 0.7 },
      { $0.messageLines = 2 },
      { $0.pictureScale = 0.85 },
      { $0.logLines = 10 },
      { $0.gapScale = 0.45 },
      { $0.pictureScale = 0.7 },
      { $0.textScale = 0.85 },
      { $0.logLines = 5 },
      { $0.pictureScale = 0.55 },
      {
        $0.logLines = 3
        $0.footerLines = 1
      },
      { $0.messageLines = 1 },
      {
        $0.gapScale = 0.25
        $0.textScale = 0.7
      },
      { $0.pictureScale = 0.4 },
      { $0.logLines = 1 },
      { $0.showsDetails = false },
      { $0.logLines = 0 },
      { $0.titleLines = 1 },
      { $0.showsLogo = false },
      { $0.failureLines = 1 },
      {
        $0.gapScale = 0.1
        $0.textScale = 0
        $0.smallestTextSize = 9
      },
      { $0.footerLines = 0 },
      { $0.titleLines = 0 },
      { $0.failureLines = 0 },
      { $0.messageLines = 0 },
      {
        $0.showsCaption = false
        $0.pictureScale = 0.2
      },
      { $0.smallestTextSize = 8 },
      { $0.smallestTextSize = 7 },
    ]
    var fit = Fit()
    var fits = [fit]
    for concede in concessions {
      concede(&fit)
      fits.append(fit)
    }
    return fits
  }
}
