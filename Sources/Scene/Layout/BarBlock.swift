import Graphics
import Settings

/// The sizes of the bar, where the settings give none, and of what a round bar or a tile holds.
private enum BarSize {
  // These three lengths are in points.
  static let straightWidth = 320.0
  static let roundSide = 124.0
  static let tileSide = 104.0

  /// A straight bar of the usual width takes at most this much of the area's width.
  static let largestStraightPercent = 88
  /// A round bar beside the text takes at most this much of the area's width.
  static let largestBesideTextPercent = 36
  static let thinnestStrokeInPixels = 2

  /// The share of a tile's side that the logo fills.
  static let logoShareOfTile = 0.72

  /// The size of the font inside a ring, in percent of the diameter of its hole.
  static let fontPercentOfHole = 23
  static let fontPercentOfSmallHole = 28
  /// A hole counts as small if its diameter is fewer pixels than this.
  static let smallHoleInPixels = 60
  static let smallestReadableFontInPixels = 9
  /// The side of the box for the mark inside a ring, in ems of the font there.
  static let markSideInEms = 3
}

// This is the block of the bar, with the parts inside it.
extension Layout {
  /// The width of the box that the percentage is centred in, in ems.
  static let percentWidthInEms = 3

  /// Returns the bar's block, in which the bar is the first part, or nil if there is no bar.
  func barBlock(in area: Rect, isBesideText: Bool) -> Block? {
    guard let style else { return nil }
    let thickness = settings.bar.thickness.map(metrics.down) ?? metrics.points(style.thickness)
    let place = settings.bar.place
    if style.form == .straight {
      let bar = straightBar(in: area, wantedThickness: thickness)
      return Block([bar], gap: gap(Gap.aboveStraightBar), place: place)
    }
    let bar = squareBar(in: area, wantedThickness: thickness, isBesideText: isBesideText)
    return Block([bar] + centerParts(of: bar), gap: gap(Gap.aboveRoundBar), place: place)
  }

  /// Returns whether the percentage goes in the bar's centre. The bar must be round, the settings
  /// must not place the percentage elsewhere, and it must be readable there.
  func canHoldCaption(_ bar: Part) -> Bool {
    guard style?.form == .round, settings.percent.place == Settings.Place() else { return false }
    return centerFont(of: bar).size >= BarSize.smallestReadableFontInPixels
  }

  private func straightBar(in area: Rect, wantedThickness: Int) -> Part {
    let usualWidth = min(
      metrics.points(BarSize.straightWidth), area.width * BarSize.largestStraightPercent / 100)
    let wantedWidth = settings.bar.width.map(metrics.across) ?? usualWidth
    // The usual thickness is rounded up to an even number, so that the lower edge of the glare of
    // `retro` lies on a pixel edge.
    let evenThickness = (wantedThickness + 1) & ~1
    let wantedHeight = settings.bar.thickness == nil ? evenThickness : wantedThickness

    let height = max(1, min(wantedHeight, area.height / 3))
    let width = max(1, min(max(wantedWidth, height), area.width))
    return Part(.bar(thickness: height), size: Size(width, height))
  }

  /// Returns a round bar or a tile. If it has to shrink, its stroke shrinks with it.
  private func squareBar(in area: Rect, wantedThickness: Int, isBesideText: Bool) -> Part {
    let usualSide = style?.form == .tile ? BarSize.tileSide : BarSize.roundSide
    let wantedSide = settings.bar.width.map(metrics.across) ?? metrics.points(usualSide)
    let usableWidth =
      isBesideText ? area.width * BarSize.largestBesideTextPercent / 100 : area.width
    let scale = isBesideText ? 1 : fit.scaleOfPicture(hasSetSize: settings.bar.width != nil)
    let side = max(1, min(Int(Double(wantedSide) * scale), area.height, usableWidth))

    let scaledThickness = wantedThickness * side / max(1, wantedSide)
    let visibleThickness = max(scaledThickness, BarSize.thinnestStrokeInPixels)
    let thickness = max(1, min(visibleThickness, side / 2))
    return Part(.bar(thickness: thickness), size: Size(side, side))
  }

  /// Returns the font that suits the hole of a round bar.
  private func centerFont(of bar: Part) -> Font {
    guard case .bar(let thickness) = bar.kind else { return Font(assets.boldFonts, size: 1) }
    let hole = bar.frame.width - 2 * thickness
    let isSmall = hole < BarSize.smallHoleInPixels
    let percent = isSmall ? BarSize.fontPercentOfSmallHole : BarSize.fontPercentOfHole
    return Font(assets.boldFonts, size: hole * percent / 100)
  }

  /// Returns what stands inside the bar: a tile's logo, or a ring's percentage or mark.
  private func centerParts(of bar: Part) -> [Part] {
    if style?.form == .tile, let logoSize = assets.logoSize {
      let scale = logoSize.scale(toFit: bar.frame.size) * BarSize.logoShareOfTile
      return [Part(.logo, frame: bar.frame.centering(logoSize.scaled(by: scale)))]
    }
    guard canHoldCaption(bar) else { return [] }
    let font = centerFont(of: bar)
    switch content.caption {
    case .percent:
      let size = Size(font.size * Layout.percentWidthInEms, font.lineHeight)
      return [Part(.percent(font), frame: bar.frame.centering(size))]
    case .outcome(_, let succeeded):
      let side = font.size * BarSize.markSideInEms
      let frame = bar.frame.centering(Size(side, side))
      return [Part(.mark(succeeded: succeeded, onDisc: false), frame: frame)]
    case .none, .amount:
      return []
    }
  }
}
