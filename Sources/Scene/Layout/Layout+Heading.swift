import Graphics
import Model
import Settings
import System

// These are the logo and the title, which stand above the horizon.
extension Layout {
  /// The share of a tile's side that the logo fills.
  private static let logoShareOfTile = 0.72

  // These are the heights of a logo that gives way, in points.
  private static let smallLogoHeight = 32.0
  private static let logoHeightBesideTitle = 28.0
  private static let gapBesideLogo = 12.0
  /// Inside the rim of a round screen, this width has room up to this margin from the top.
  private static let widthInCircle = 264.0
  private static let marginInCircle = 76.0
  /// A title has this many lines, unless the screen grows for it.
  private static let usualTitleLines = 2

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
      stage.pixels(
        min(
          proportions.logoHeight * fit.pictureScale,
          fit.has(.smallLogo) ? Layout.smallLogoHeight : .infinity)))
  }

  var logoSize: Size? {
    guard let box = logoBox, let natural = stage.logo?.size else { return nil }
    return natural.scaled(by: natural.scale(toFit: box))
  }

  /// The room that the logo is centred in. With `beam`, a wide logo has the same centre as a
  /// square.
  var logoSlot: Size? {
    let hasSetSize = settings.logo.width != nil || settings.logo.height != nil
    return look.hasFrames && !hasSetSize ? logoBox : logoSize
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
    let lines = min(
      fit.titleLines, settings.title.lines ?? Layout.usualTitleLines,
      proportions.kind == .tiny ? 1 : .max)
    guard lines > 0 else { return 0 }
    return max(
      fonts.title.capHeight, (lines - 1) * fonts.longTitle.lineHeight + fonts.longTitle.capHeight)
  }

  /// The distance from the logo to the title's baseline.
  var titleRoom: Int {
    let usual = gap(proportions.titleRoom)
    let isUsualTitle = look.hasFrames && settings.title.size == nil && fit.gapScale == 1
    return isUsualTitle ? usual : max(usual, titleHeight + fonts.title.size / 3)
  }

  /// Returns the title, and the message to go with it. A cause that is too long for the title moves
  /// to the message, which has more room.
  func heading(at anchors: Anchors) -> (block: Block, message: String) {
    var place = settings.title.place
    // The title takes the bar along, so it can go no lower than the bar has room to.
    if settings.bar.place.y == nil, let y = place.y, stage.metrics.down(y) > anchors.titleBaseline {
      place.y = nil
    }
    if prompt != nil || (fit.grows && !content.isAtWork) { place.y = nil }
    let room = place.y == nil ? anchors.titleBaseline - anchors.titleCeiling : stage.limits.height
    let (title, message) = titleAndMessage(room: room)
    guard let (text, font) = title else { return (Block(), message) }
    let top = anchors.titleBaseline - font.baseline + font.lineHeight - text.size.height
    let lead = logoBeside(text, font).map { $0.width + stage.pixels(Layout.gapBesideLogo) } ?? 0
    let both = frame(Size(lead + text.size.width, text.size.height), top: top, place: place)
    var block = Block(essential: Part(.title, text, palette.text, x: both.x + lead, y: both.y))
    // More room would not help a title that has all the lines that the settings allow.
    if text.size.height >= (settings.title.lines ?? .max / font.lineHeight) * font.lineHeight {
      block.hasLoss = false
    }
    return (block, message)
  }

  private func titleAndMessage(room: Int) -> (title: (TextBlock, Font)?, message: String) {
    if let prompt, !keepsCauseAboveQuestion {
      return (title(prompt.question.text, room: room), content.message)
    }
    guard let cause = content.cause else {
      return (title(content.title, room: room), content.message)
    }
    if let title = title(cause, room: room, isCause: true), !title.0.isCut {
      return (title, content.message)
    }
    return (title(content.title, room: room), (cause + "\n" + content.message).trimmed)
  }

  /// A title that is too wide for one line gets the smaller font, and grows upward.
  private func title(_ words: String, room: Int, isCause: Bool = false) -> (TextBlock, Font)? {
    guard fit.titleLines > 0, !words.isEmpty else { return nil }
    let usualWidth =
      look.hasFrames && !stage.isAlignedToStart ? stage.pixels(proportions.titleWidth) : 0
    let width = min(
      area.width, max(usualWidth, textWidth),
      isRaisedInCircle ? stage.pixels(Layout.widthInCircle) : .max)
    let oneLine = typesetter.set(words, fonts.title, width: width, alignment: alignment)
    guard oneLine.isCut || words.contains(text: "\n") else { return (oneLine, fonts.title) }

    let font = fonts.longTitle
    // A screen that grows gives the title up to a quarter of its height.
    let fittingLines =
      1 + max(0, (fit.grows ? area.height / 4 : room) - font.capHeight) / max(1, font.lineHeight)
    let usualLines =
      fit.grows ? (isCause ? Layout.usualTitleLines + 1 : .max) : Layout.usualTitleLines
    let lines = min(fittingLines, settings.title.lines ?? usualLines)
    let text = typesetter.set(words, font, width: width, lines: lines, alignment: alignment)
    // A question that is cut stands whole in its detail, which needs the room more.
    return (
      text.isCut && prompt != nil && !isCause ? typesetter.set(words, font, width: width) : text,
      font
    )
  }

  // MARK: On a screen that grows

  /// Towards its top and its bottom, a circle is narrow.
  private var isRaisedInCircle: Bool { fit.grows && proportions.kind == .round }

  /// The rows that a screen which grows may fill.
  var grownArea: Rect {
    isRaisedInCircle
      ? area.intersection(stage.limits.inset(x: 0, y: stage.pixels(Layout.marginInCircle))) : area
  }

  /// Whether the logo stands above the title, and moves with it.
  private var hasStackedLogo: Bool {
    logoSlot != nil && fit.keepsRoomForLogo && settings.logo.place.y == nil && !fit.has(.noLogo)
  }

  /// The size of the logo if it stands beside this title, or else nil.
  private func logoBeside(_ title: TextBlock, _ font: Font) -> Size? {
    guard hasStackedLogo, fit.has(.logoBesideTitle), title.size.height == font.lineHeight,
      settings.logo.width == nil, settings.logo.height == nil, settings.logo.place.x == nil,
      let natural = stage.logo?.size
    else { return nil }
    let height = min(stage.pixels(Layout.logoHeightBesideTitle), font.capHeight * 7 / 5)
    let size = natural.scaled(by: natural.scale(toFit: Size(textWidth / 3, height)))
    return size.width + stage.pixels(Layout.gapBesideLogo) + title.size.width
      <= (isRaisedInCircle ? textWidth : area.width) ? size : nil
  }

  /// The height of the title above its last baseline, and the distance from that to a logo above it.
  private func room(for title: (TextBlock, Font)?) -> (height: Int, toLogo: Int) {
    guard let (text, font) = title else { return (0, 0) }
    let height = text.size.height - font.lineHeight + font.capHeight
    return (
      height,
      max(fit.has(.smallLogo) ? 0 : titleRoom, height + pixels(Layout.gapBesideLogo, tiny: 2))
    )
  }

  /// The height from the top of the logo or the title down to the horizon.
  var headingHeight: Int {
    let title = titleAndMessage(room: 0).title
    let room = room(for: title)
    guard hasStackedLogo, title.flatMap(logoBeside) == nil else {
      // Accents and a logo beside the title reach above its capitals.
      return horizonReach + (title.map { titleGap + room.height + $1.size / 5 } ?? 0)
    }
    return horizonReach + titleGap + room.toLogo + (logoSlot?.height ?? 0)
  }

  /// Returns the anchors for a horizon that may have risen.
  func anchors(horizon: Int, usual: Anchors) -> Anchors {
    guard hasStackedLogo, let size = logoSize, let slot = logoSlot else {
      return Anchors(self, horizon: horizon, logo: settings.logo.place.y == nil ? nil : usual.logo)
    }
    let baseline = horizon - horizonReach - titleGap
    let title = titleAndMessage(room: 0).title
    if let (text, font) = title, let small = logoBeside(text, font) {
      let width = small.width + stage.pixels(Layout.gapBesideLogo) + text.size.width
      let top = baseline - (font.capHeight + small.height) / 2
      let both = frame(Size(width, small.height), top: top, place: Settings.Place())
      return Anchors(self, horizon: horizon, logo: Rect(small, x: both.x, y: top))
    }
    let centerY = baseline - room(for: title).toLogo - (slot.height + 1) / 2
    let top = max(area.y, centerY - size.height / 2)
    return Anchors(self, horizon: horizon, logo: frame(size, top: top, place: settings.logo.place))
  }
}
