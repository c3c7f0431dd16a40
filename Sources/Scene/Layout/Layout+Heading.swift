import Graphics
import Settings
import System

// These are the logo and the title, which stand above the horizon.
extension Layout {
  /// The share of a tile's side that the logo fills.
  private static let logoShareOfTile = 0.72

  // MARK: The logo

  /// The box that the logo above the title is fitted into, or nil if there is no such logo.
  private var logoBox: Size? {
    guard stage.logo?.size != nil, stage.style?.form != .tile else { return nil }
    let logo = settings.logo
    if logo.width != nil || logo.height != nil {
      // If only one side is set, the other may take the whole screen.
      let wholeScreen = Length.percent(100)
      return Size(
        min(stage.metrics.across(logo.width ?? wholeScreen), stage.limits.width),
        min(stage.metrics.down(logo.height ?? wholeScreen), stage.limits.height))
    }
    guard fit.keepsRoomForLogo, proportions.kind != .tiny || stage.style == nil else { return nil }
    return Size(
      min(stage.pixels(proportions.logoWidth * fit.pictureScale), area.width),
      stage.pixels(proportions.logoHeight * fit.pictureScale))
  }

  var logoSize: Size? {
    guard let box = logoBox, let natural = stage.logo?.size else { return nil }
    return natural.scaled(by: natural.scale(toFit: box))
  }

  /// The room that the logo is centred in. With `beam`, a wide logo has the same centre as a
  /// square.
  var logoSlot: Size? {
    let hasSetSize = settings.logo.width != nil || settings.logo.height != nil
    return stage.isBeam && !hasSetSize ? logoBox : logoSize
  }

  func logoParts(at anchors: Anchors) -> [Part] {
    guard stage.style?.form == .tile, let natural = stage.logo?.size else {
      return anchors.logo.map { [Part(.logo, .logo, frame: $0)] } ?? []
    }
    let tile = barFrame(at: anchors)
    let size = natural.scaled(by: natural.scale(toFit: tile.size) * Layout.logoShareOfTile)
    return [Part(.logo, .logo, frame: tile.centering(size))]
  }

  // MARK: The title

  /// The distance from the title's baseline to whatever lies on the horizon.
  var titleGap: Int {
    let descent = fonts.title.size / 4 + 1
    return fit.titleLines > 0 ? max(descent, gap(proportions.titleGap)) : 0
  }

  /// The height that is kept for the title above its last baseline.
  var titleHeight: Int {
    let lines = min(fit.titleLines, settings.title.lines, proportions.kind == .tiny ? 1 : .max)
    guard lines > 0 else { return 0 }
    return max(
      fonts.title.capHeight, (lines - 1) * fonts.longTitle.lineHeight + fonts.longTitle.capHeight)
  }

  /// The distance from the logo to the title's baseline.
  var titleRoom: Int {
    let usual = gap(proportions.titleRoom)
    let isUsualTitle = stage.isBeam && settings.title.size == nil && fit.gapScale == 1
    return isUsualTitle ? usual : max(usual, titleHeight + fonts.title.size / 3)
  }

  /// Returns the title's part, and the message to go with it. A cause that is too long for the
  /// title moves to the message, which has more room.
  func heading(at anchors: Anchors) -> (parts: [Part], message: String) {
    guard let cause = content.cause else {
      return (titleParts(content.title, at: anchors), content.message)
    }
    let parts = titleParts(cause, at: anchors)
    if case .text(let text, _) = parts.first?.kind, !text.isCut { return (parts, content.message) }
    return (titleParts(content.title, at: anchors), (cause + "\n" + content.message).trimmed)
  }

  /// A title that is too wide for one line gets the smaller font, and grows upward.
  func titleParts(_ title: String, at anchors: Anchors) -> [Part] {
    var place = settings.title.place
    // The title takes the bar along, so it can go no lower than the bar has room to.
    if settings.bar.place.y == nil, let y = place.y, stage.metrics.down(y) > anchors.titleBaseline {
      place.y = nil
    }
    let room = place.y == nil ? anchors.titleBaseline - anchors.titleCeiling : stage.limits.height
    guard fit.titleLines > 0, !title.isEmpty else { return [] }
    let usualWidth =
      stage.isBeam && !stage.isAlignedToStart ? stage.pixels(proportions.titleWidth) : 0
    let width = min(area.width, max(usualWidth, textWidth))

    var font = fonts.title
    var text = typesetter.set(title, font, width: width, alignment: alignment)
    if text.isCut || title.cut(at: "\n") != nil {
      font = fonts.longTitle
      let fittingLines = 1 + max(0, room - font.capHeight) / max(1, font.lineHeight)
      text = typesetter.set(
        title, font, width: width, lines: min(fittingLines, settings.title.lines),
        alignment: alignment)
    }
    let top = anchors.titleBaseline - font.baseline + font.lineHeight - text.size.height
    return [
      Part(.title, .text(text, stage.palette.text), frame: frame(text.size, top: top, place: place))
    ]
  }
}
