import Graphics
import Settings
import System

/// The fonts of one stage, under one fit.
struct Typography {
  /// The size of the log's font, as a share of a size that `text.small-size` gives.
  private static let logShare = 0.85
  /// Text whose size the settings give in points has at least this many pixels.
  private static let smallestSetSize = 10
  /// One-bit text below this size in pixels has no room for a bold weight.
  private static let smallestOneBitBoldSize = 16

  let stage: Stage
  let fit: Fit

  private var settings: Settings { stage.settings }
  private var proportions: Proportions { stage.proportions }

  var title: Font {
    titleFont(usualSize: fit.has(.smallTitle) ? proportions.longTitleSize : proportions.titleSize)
  }
  /// The font of a title that does not fit on one line.
  var longTitle: Font { titleFont(usualSize: proportions.longTitleSize) }
  var message: Font { font(size(settings.message.size, or: proportions.messageSize)) }
  var details: Font { font(size(settings.text.smallSize, or: proportions.detailSize)) }
  var footer: Font { font(size(settings.footer.size, or: proportions.footerSize)) }
  /// The font of the checklist's rows, which is larger on a tall screen.
  var step: Font {
    let isLarge = proportions.kind == .tall || stage.look.hasCaption
    return font(
      size(settings.message.size, or: isLarge ? proportions.messageSize : proportions.detailSize))
  }
  /// The font of the rows of an outcome.
  var result: Font { stage.look.hasCaption ? step : details }
  var fact: Font { font(size(settings.message.size, or: proportions.factSize)) }

  var log: Font {
    font(size(settings.text.smallSize, scale: Typography.logShare, or: proportions.logSize))
  }

  /// The font of the percentage, and of the outcome below a bar.
  var caption: Font {
    let size = size(settings.percent.size, or: proportions.percentSize)
    guard stage.look.hasSeal else { return bold(size) }
    var font = settings.text.titleFonts.isEmpty ? font(size) : bold(size)
    guard proportions.kind != .tiny else { return font }
    font.leading = 1
    font.tracking = stage.look.setting.percentTracking
    return font
  }

  func font(_ size: Int) -> Font { font(size, from: stage.fonts.regular) }

  func bold(_ size: Int) -> Font {
    guard
      stage.isOneBit && size < Typography.smallestOneBitBoldSize && settings.text.titleFonts.isEmpty
    else { return font(size, from: stage.fonts.bold) }
    var font = font(size)
    font.isStruckTwice = true
    return font
  }

  private func font(_ size: Int, from set: FontSet) -> Font {
    var font = Font(set, size: size)
    font.prefersRightToLeft = stage.isMirrored
    font.isOneBit = stage.isOneBit
    // The tightest fits have no room for more than the font's own tight leading.
    if fit.textScale > 0 { font.leading = stage.look.setting.leading }
    return font
  }

  private func titleFont(usualSize: Double) -> Font {
    var font = bold(size(settings.title.size, or: usualSize))
    font.leading = stage.look.setting.titleLeading
    if proportions.kind != .tiny { font.tracking = stage.look.setting.titleTracking }
    return font
  }

  /// Returns a size in pixels: the one that the settings give, or else the usual one under the fit.
  private func size(_ set: Length?, scale: Double = 1, or usual: Double) -> Int {
    guard let set else { return max(fit.smallestTextSize, stage.pixels(usual * fit.textScale)) }
    let screenHeight = stage.screen.height
    let wanted = min(
      screenHeight, Int(nearest: stage.metrics.pixels(set, of: screenHeight) * scale))
    // A size that is given in pixels is meant as it is, however small.
    if case .pixels = set { return wanted }
    return max(wanted, Typography.smallestSetSize)
  }
}
