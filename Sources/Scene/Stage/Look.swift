import Graphics
import System

/// All that sets a screen with `beam` apart from one with another style, beside the bar itself and
/// the lengths in `Proportions`.
struct Look {
  /// How text is set.
  struct Setting {
    /// The heights of lines in ems, or nil for the font's own.
    var leading: Double?
    var titleLeading: Double?
    /// Large text is set tighter by these shares of an em.
    var titleTracking = 0.0
    var percentTracking = 0.0
    var alignment = TextBlock.Alignment.center
  }

  /// How the state of the work is told.
  enum Telling {
    /// A spinner, then the bar, then a seal stand on the horizon, with transitions between them. The
    /// title says what matters now, and large figures stand at the bar's end.
    case bySealAndTitle
    /// The bar and the title stay, and a caption below the bar has the figures or the outcome.
    case byCaption
  }

  let telling: Telling
  let setting: Setting
  /// The time that the runner takes for one round, unless the settings give another.
  let busyPeriod: Seconds
  /// Whether the screen adapts by itself to what it is on and to what it says: it veils a picture,
  /// has colours for one bit, is mirrored by Arabic words, is a rim if round, and has a splash.
  let adapts: Bool
  /// Whether the logo has a slot of a fixed size, and the tray a panel.
  let hasFrames: Bool

  /// `style` is nil if there is no bar.
  init(_ style: StyleEntry?) {
    switch style?.form {
    case .beam:
      telling = .bySealAndTitle
      setting = Setting(
        leading: 1.4, titleLeading: 1.15, titleTracking: -0.015, percentTracking: -0.03,
        alignment: .balanced)
      busyPeriod = 1.8
      adapts = true
      hasFrames = true
    case .straight, .round, .tile, nil:
      telling = .byCaption
      setting = Setting()
      busyPeriod = 2.4
      adapts = false
      hasFrames = false
    }
  }

  var hasSeal: Bool { telling == .bySealAndTitle }
  var hasCaption: Bool { telling == .byCaption }
}
