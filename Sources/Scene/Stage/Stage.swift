import Graphics
import Settings
import System

/// All that follows from one screen and the settings alone, whatever the job does.
final class Stage {
  /// The column of `layout.align = start` has these lengths, in points.
  private static let startMargin = 48.0
  private static let startWidth = 320.0
  /// A screen that does not tell its size is taken to have this many inches.
  private static let usualDiagonal = 7.0

  let settings: Settings
  let metrics: Metrics
  /// The bar's style, or nil if there is no bar.
  let style: StyleEntry?
  let look: Look
  let proportions: Proportions
  let palette: Palette
  let fonts: Assets.Fonts
  let logo: ImageSource?
  let picture: ImageSource?
  let isOneBit: Bool
  let isMirrored: Bool
  /// The size of the screen in inches.
  let diagonal: Double

  init(
    size: Size, settings: Settings, assets: Assets, isOneBit: Bool, diagonal: Double? = nil,
    logoTurn: Rotation = .none
  ) {
    self.diagonal = settings.display.diagonal ?? diagonal ?? Stage.usualDiagonal
    self.settings = settings
    self.isOneBit = isOneBit
    metrics = Metrics(size)
    style = BarStyles.named(settings.bar.style)
    proportions = Proportions(settings, metrics: metrics, style: style)
    fonts = assets.fonts(for: settings)
    logo = assets.logo(for: settings, turn: logoTurn)
    picture = assets.background(for: settings, turn: logoTurn)

    look = Look(style)
    let isVeiled = look.adapts && picture?.size != nil && settings.background.isArtwork != true
    let colors = Palette(settings, isOnPicture: isVeiled)
    palette = look.adapts && isOneBit ? colors.inOneBit : colors
    if let direction = settings.layout.direction {
      isMirrored = direction == .rightToLeft
    } else {
      isMirrored =
        look.adapts && settings.texts.contains { $0.unicodeScalars.contains { $0.isRightToLeft } }
    }
  }

  var isTiny: Bool { proportions.kind == .tiny }
  var isSplash: Bool { look.adapts && settings.layout.anchors == .splash }
  var showsPercent: Bool { style != nil && (settings.text.showsPercent ?? !isSplash) }
  var screen: Rect { Rect(metrics.screen) }

  /// The box that `layout.artwork` gives, if it does.
  var setArtwork: Rect? {
    settings.layout.artwork.map {
      Rect(
        left: metrics.across($0[0]), top: metrics.down($0[1]), right: metrics.across($0[2]),
        bottom: metrics.down($0[3]))
    }
  }

  /// Whether artwork can rise to make room. It cannot if it is a part of a picture that stays.
  var canRaiseArtwork: Bool {
    setArtwork == nil || picture == nil || settings.background.isArtwork == true
  }

  var isAlignedToStart: Bool { settings.layout.alignment == .start && proportions.kind != .round }

  /// Whether the tray is a panel from edge to edge. Otherwise what it holds stands on the ground.
  var hasPanel: Bool {
    look.hasFrames && !isOneBit && (proportions.kind == .regular || proportions.kind == .tall)
  }

  /// Converts one of the `Proportions`, or another length in their unit, to whole pixels.
  func pixels(_ length: Double) -> Int { Int(nearest: length * proportions.unit) }

  /// The screen inside the overscan margin, which takes at most a third from each edge. On a round
  /// screen this is the square around the circle.
  var limits: Rect {
    let margin = settings.display.margin
    let inner = screen.inset(
      x: min(metrics.across(margin), screen.width / 3),
      y: min(metrics.down(margin), screen.height / 3))
    guard proportions.kind == .round else { return inner }
    let side = min(inner.width, inner.height)
    return inner.centering(Size(side, side))
  }

  /// The part of `limits` that the layout fills by itself, before any mirroring.
  var area: Rect {
    let limits = limits
    let sideMargin = min(pixels(proportions.sideMargin), limits.width / 8)
    return limits.inset(x: sideMargin, y: 0).rows(
      limits.y + min(pixels(proportions.topMargin), limits.height / 8),
      limits.bottom - min(pixels(proportions.bottomMargin), limits.height / 8))
  }

  /// Returns the part of `area` in which the bar and the text below it stand.
  func column(in area: Rect) -> Rect {
    guard isAlignedToStart else {
      return area.centering(Size(min(area.width, pixels(proportions.textWidth)), area.height))
    }
    let width = min(area.width, pixels(Stage.startWidth))
    let left = max(area.x, min(limits.x + pixels(Stage.startMargin), area.centerX - width / 2))
    return area.columns(left, left + width)
  }

  /// Converts an x from the settings to the column that mirroring will bring to that very place.
  func column(forSet x: Length) -> Int {
    isMirrored ? screen.width - metrics.across(x) : metrics.across(x)
  }

  /// Mirrors a rectangle if the layout is mirrored.
  func directed(_ rect: Rect) -> Rect { isMirrored ? rect.mirrored(in: screen) : rect }
}
