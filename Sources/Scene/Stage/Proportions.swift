import Graphics
import Settings

/// The lengths of the layout on one kind of screen, in units of `unit` pixels. The initial values
/// are those of `beam` on a regular screen.
///
///     ┌──────────────────────────┐
///     │           logo           │  logoHeight
///     │                          │  titleRoom, down to the title's baseline
///     │          Title           │
///     │                          │  titleGap
///     │  ━━━━━━━━━━━━━─────────  │  The horizon runs through the bar, the spinner and the seal.
///     │                          │  rowGap, or centeredGap where the text is centred
///     │  message           62 %  │
///     │  details                 │
///     │          footer          │
///     └──────────────────────────┘  bottomMargin
struct Proportions {
  enum Kind {
    case regular
    /// The screen is upright.
    case tall
    case round
    /// The screen is small, or is a low strip.
    case compact
    /// The screen is so small that every pixel is placed by hand.
    case tiny
  }

  /// A screen is tiny if a side has fewer pixels than this.
  private static let tinySide = 100
  // The other kinds are told by their size in points.
  private static let compactSide = 340.0
  private static let tallHeight = 520.0
  private static let roundSide = 400.0

  let kind: Kind
  /// The size of one unit in pixels. It is a point, except on round and tiny screens.
  let unit: Double

  /// Where the horizon lies, as a share of the height.
  var horizon = 0.54
  var horizonWithoutLogo = 0.46
  var topMargin = 12.0
  var sideMargin = 28.0
  var bottomMargin = 15.6

  var logoWidth = 280.0
  var logoHeight = 64.0
  var titleRoom = 44.0
  var titleGap = 22.0
  var titleWidth = 560.0
  var textWidth = 440.0
  /// The most width of the footer and of what the tray holds.
  var bottomWidth = 580.0

  var barWidth = 440.0
  var barThickness = 8.0
  var spinnerSide = 32.0
  var sealSide = 40.0
  var rowGap = -2.0
  var centeredGap = 12.0

  // These are the sizes of text.
  var titleSize = 28.0
  var longTitleSize = 20.0
  var percentSize = 42.0
  var messageSize = 15.0
  var detailSize = 13.0
  var footerSize = 13.0
  var logSize = 12.0
  var factSize = 12.0

  /// `style` is nil if there is no bar.
  init(_ settings: Settings, metrics: Metrics, style: StyleEntry?) {
    let shorterSide = min(metrics.screen.width, metrics.screen.height)
    if shorterSide < Proportions.tinySide {
      kind = .tiny
      unit = 1
    } else if settings.display.shape == .round {
      kind = .round
      unit = Double(shorterSide) / Proportions.roundSide
    } else {
      unit = metrics.pixelsPerPoint
      let isTall = Double(metrics.screen.height) / unit >= Proportions.tallHeight
      let isCompact = Double(shorterSide) / unit < Proportions.compactSide
      kind = isCompact ? .compact : isTall ? .tall : .regular
    }
    switch kind {
    case .regular: break
    case .tall: adjustToTall()
    case .round: adjustToRound()
    case .compact: adjustToCompact()
    case .tiny: adjustToTiny()
    }
    if style?.form != .beam {
      adjustToPlainStyle(form: style?.form)
    } else if settings.layout.anchors == .splash && (kind == .regular || kind == .tall) {
      adjustToSplash()
    }
  }

  private mutating func adjustToTall() {
    horizon = 0.42
    horizonWithoutLogo = 0.42
    logoHeight = 80
    titleRoom = 58
    bottomMargin = 27.6
  }

  private mutating func adjustToSplash() {
    horizon = kind == .tall ? 0.58 : 0.66
    logoHeight = 96
    titleRoom = 38
    barWidth = 240
    barThickness = 6
  }

  private mutating func adjustToRound() {
    horizon = 0.5
    horizonWithoutLogo = 0.5
    topMargin = 44
    sideMargin = 40
    bottomMargin = 47.6
    logoWidth = 170
    logoHeight = 52
    titleRoom = 40
    titleGap = 18
    titleWidth = 310
    textWidth = 272
    bottomWidth = 200
    sealSide = 48
    centeredGap = 8
    titleSize = 24
    longTitleSize = 18
    percentSize = 56
  }

  private mutating func adjustToCompact() {
    horizon = 0.44
    horizonWithoutLogo = 0.34
    topMargin = 8
    sideMargin = 16
    bottomMargin = 10
    logoHeight = 36
    titleRoom = 30
    titleGap = 15
    barThickness = 6
    spinnerSide = 28
    sealSide = 30
    centeredGap = 8
    titleSize = 20
    longTitleSize = 14
    percentSize = 28
    messageSize = 14
    detailSize = 12
    footerSize = 12
  }

  /// The values are for 128x64.
  private mutating func adjustToTiny() {
    horizon = 0.39
    horizonWithoutLogo = 0.39
    topMargin = 1
    sideMargin = 2
    bottomMargin = 0
    titleRoom = 10
    titleGap = 6
    barThickness = 7
    spinnerSide = 17
    sealSide = 17
    rowGap = 2
    centeredGap = 2
    titleSize = 11
    longTitleSize = 10
    percentSize = 11
    messageSize = 10
    detailSize = 10
    footerSize = 10
    logSize = 10
    factSize = 10
  }

  /// The styles other than `beam` have smaller text, and a logo that makes up for it.
  private mutating func adjustToPlainStyle(form: StyleEntry.Form?) {
    if form == .round || form == .tile { horizonWithoutLogo = max(horizonWithoutLogo, 0.5) }
    logoWidth = form == nil ? 300 : min(logoWidth, 220)
    logoHeight = form == nil ? 150 : 80
    guard kind != .tiny else { return }
    titleRoom = min(titleRoom, 44)
    titleGap = form == nil ? 8 : 24
    centeredGap = form == nil ? 2 : 12
    titleSize = 22
    longTitleSize = 22
    percentSize = 15
    messageSize = 12.5
    detailSize = 10
    footerSize = 11
    logSize = 8.5
    factSize = 12.5
  }
}
