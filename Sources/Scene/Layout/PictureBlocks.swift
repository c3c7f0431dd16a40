import Graphics
import Settings

// The blocks that are not text.
extension Layout {
  private static let logoBox = (width: Length.points(220), height: Length.points(80))
  private static let logoBoxWithoutBar = (width: Length.points(300), height: Length.points(150))

  func logoBlock(in area: Rect) -> Block? {
    guard let natural = assets.logoSize, fit.showsLogo, style?.form != .tile else { return nil }
    let logo = settings.logo
    let hasSetSize = logo.width != nil || logo.height != nil
    let usual = style == nil ? Layout.logoBoxWithoutBar : Layout.logoBox
    // With one side set, the other is free.
    let width = logo.width ?? (hasSetSize ? .percent(100) : usual.width)
    let height = logo.height ?? (hasSetSize ? .percent(100) : usual.height)
    let box = Size(metrics.across(width), metrics.down(height))
    let share = fit.pictureScale(isSet: hasSetSize)
    let scale = min(natural.scale(toFit: box) * share, natural.scale(toFit: area.size))
    return Block([Part(.logo, size: natural.scaled(by: scale))], gap: 0, place: logo.place)
  }

  func pictureBlock(in area: Rect) -> Block? {
    let isWide = area.width > area.height
    let box =
      isWide ? Size(area.width * 45 / 100, area.height) : Size(area.width, area.height * 45 / 100)
    guard
      let size = assets.picture?.size(
        within: box, preferring: metrics.points(170 * max(0.7, fit.pictures)))
    else { return nil }
    return Block([Part(.picture, size: size)], gap: gap(14))
  }

  func barBlock(in area: Rect, isBesideText: Bool) -> Block? {
    guard let style else { return nil }
    let wanted = settings.bar.thickness.map(metrics.down) ?? metrics.points(style.thickness)
    if style.form == .straight {
      let width =
        settings.bar.width.map(metrics.across) ?? min(metrics.points(320), area.width * 88 / 100)
      // Even, so that retro's horizon lies on a pixel edge.
      let height = max(
        1, min(settings.bar.thickness == nil ? (wanted + 1) & ~1 : wanted, area.height / 3))
      let size = Size(max(1, min(max(width, height), area.width)), height)
      return Block(
        [Part(.bar(thickness: height), size: size)], gap: gap(18), place: settings.bar.place)
    }

    let natural =
      settings.bar.width.map(metrics.across) ?? metrics.points(style.form == .tile ? 104 : 124)
    let room = min(area.height, isBesideText ? area.width * 36 / 100 : area.width)
    let share = isBesideText ? 1 : fit.pictureScale(isSet: settings.bar.width != nil)
    let side = max(1, min(Int(Double(natural) * share), room))
    let thickness = max(1, min(wanted * side / max(1, natural), side / 2))
    let bar = Part(.bar(thickness: max(thickness, min(2, side / 2))), size: Size(side, side))
    return Block([bar] + centerParts(of: bar), gap: gap(20), place: settings.bar.place)
  }

  /// Whether the percentage would be readable in the bar's centre.
  func canHoldCaption(_ bar: Part) -> Bool {
    style?.form == .round && settings.percent.place == Settings.Place()
      && centerFont(of: bar).size >= 9
  }

  private func centerFont(of bar: Part) -> Font {
    guard case .bar(let thickness) = bar.kind else { return Font(assets.boldFonts, size: 1) }
    let hole = bar.frame.width - 2 * thickness
    return Font(assets.boldFonts, size: hole * (hole < 60 ? 28 : 23) / 100)
  }

  private func centerParts(of bar: Part) -> [Part] {
    if style?.form == .tile, let natural = assets.logoSize {
      let size = natural.scaled(by: natural.scale(toFit: bar.frame.size) * 0.72)
      return [Part(.logo, frame: bar.frame.centering(size))]
    }
    guard canHoldCaption(bar) else { return [] }
    let font = centerFont(of: bar)
    switch content.caption {
    case .percent:
      return [
        Part(.percent(font), frame: bar.frame.centering(Size(font.size * 3, font.lineHeight)))
      ]
    case .outcome(_, let succeeded):
      let size = Size(font.size * 3, font.size * 3)
      return [Part(.mark(succeeded: succeeded, onDisc: false), frame: bar.frame.centering(size))]
    case .none, .amount: return []
    }
  }
}
