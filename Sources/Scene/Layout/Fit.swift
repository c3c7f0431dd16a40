/// How much the layout gives up in order to fit a screen. A new `Fit` gives up nothing.
///
/// The layout tries the fits of `sequence` in turn, and takes the first with which there is room
/// for a title, the bar, one line of a message, the footer, and what the tray must show. Each fit
/// keeps the concessions of those before it. No concession changes a size that the settings give.
///
/// For example, at 320x240 a ring is 114 pixels across and a logo 74 high. The first concession
/// shrinks them to 97 and 63, and the second leaves room for at most ten lines of the log.
struct Fit {
  /// The factor for the sizes of the logo and of a round bar.
  var pictureScale = 1.0
  /// The factor for the gaps between the parts.
  var gapScale = 1.0
  /// The factor for the sizes of text. With 0, all text has the smallest size.
  var textScale = 1.0
  /// The size in pixels below which text does not shrink.
  var smallestTextSize = 10

  // Room is kept for at most this many lines. More are shown if they happen to fit.
  var titleLines = 2
  var footerLines = Int.max
  var logLines = Int.max

  /// Whether a ring whose size the settings give has the text inside it.
  var ringEnclosesText = false
  var keepsRoomForDetails = true
  /// Without room, a logo is left out. If the settings give its size, it stays behind the rest.
  var keepsRoomForLogo = true
  var showsMessage = true
  /// Whether the percentage, or the outcome below a bar, is shown.
  var showsCaption = true

  /// How a screen with much to say has made room, or nil if the horizon keeps its usual place.
  var concessions: [Concession]?

  var grows: Bool { concessions != nil }
  func has(_ concession: Concession) -> Bool { concessions?.contains(concession) ?? false }

  /// All fits from the loosest to the tightest, which give up what matters least first. The bar,
  /// the pictures and the first rows of `@info` always stay.
  static var sequence: [Fit] {
    let concessions: [(inout Fit) -> Void] = [
      { $0.pictureScale = 0.85 },
      { $0.logLines = 10 },
      { $0.gapScale = 0.7 },
      { $0.pictureScale = 0.7 },
      { $0.logLines = 5 },
      { $0.titleLines = 1 },
      { $0.gapScale = 0.45 },
      { $0.pictureScale = 0.55 },
      { $0.ringEnclosesText = true },
      { $0.logLines = 3 },
      { $0.footerLines = 1 },
      { $0.textScale = 0.85 },
      { $0.pictureScale = 0.4 },
      { $0.logLines = 1 },
      { $0.keepsRoomForDetails = false },
      { $0.logLines = 0 },
      { $0.keepsRoomForLogo = false },
      { $0.gapScale = 0.2 },
      { $0.textScale = 0.7 },
      { $0.textScale = 0 },
      { $0.smallestTextSize = 9 },
      { $0.titleLines = 0 },
      { $0.showsMessage = false },
      { $0.showsCaption = false },
      { $0.pictureScale = 0.2 },
      { $0.smallestTextSize = 8 },
      { $0.footerLines = 0 },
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
