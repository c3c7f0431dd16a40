import Graphics
import Settings

/// The sizes of what a ring holds.
private enum Inside {
  /// The size of the font, in percent of the diameter of the hole.
  static let fontPercent = 23
  static let fontPercentOfSmallHole = 28
  static let fontPercentBesideText = 15
  /// A hole counts as small if its diameter is fewer pixels than this.
  static let smallHoleInPixels = 60
  static let smallestReadableFontInPixels = 9
  /// The side of the box for the mark, in ems of that font.
  static let markSideInEms = 3
  static let markSideInEmsBesideText = 2
}

// These are the bar, and what lies on the horizon with it or in its place.
extension Layout {
  /// The font for the inside of a ring, or nil if the percentage does not go there. It must be
  /// readable there, and the settings must not place it elsewhere.
  var fontInsideRing: Font? {
    guard settings.percent.place == Settings.Place() else { return nil }
    let hole = bar.size.width - 2 * bar.thickness
    if case .around = bar.place {
      return look.hasSeal ? fonts.caption : fonts.bold(hole * Inside.fontPercentBesideText / 100)
    }
    guard stage.style?.form == .round else { return nil }
    let percent =
      hole < Inside.smallHoleInPixels ? Inside.fontPercentOfSmallHole : Inside.fontPercent
    let size = hole * percent / 100
    return size >= Inside.smallestReadableFontInPixels ? fonts.bold(size) : nil
  }

  private var sealSide: Int {
    let smallestScale = 0.5
    let side =
      fit.has(.smallSeal) || keepsCauseAboveQuestion
      ? min(30, proportions.sealSide) : proportions.sealSide
    return look.hasSeal ? stage.pixels(side * max(smallestScale, fit.textScale)) : 0
  }

  /// How far whatever lies on the horizon reaches above it and below it.
  var horizonReach: Int {
    switch bar.place {
    case .onHorizon: max((bar.size.height + 1) / 2, sealSide / 2)
    case .beside: 0
    case .around:
      look.hasSeal ? max(sealSide, fonts.caption.capHeight) / 2 : fontInsideRing?.size ?? 0
    }
  }

  func barFrame(at anchors: Anchors) -> Rect {
    switch bar.place {
    case .beside(let frame), .around(let frame): return frame
    case .onHorizon:
      var place = settings.bar.place
      place.y = nil
      return frame(bar.size, top: anchors.horizon - bar.size.height / 2, place: place)
    }
  }

  var barColor: Color {
    guard case .over(let succeeded) = content.phase else { return stage.palette.accent }
    return succeeded ? stage.palette.done : stage.palette.failed
  }

  func horizonParts(at anchors: Anchors) -> [Part] {
    guard stage.style != nil else { return [] }
    let barFrame = barFrame(at: anchors)
    var parts = [Part(.bar, .bar(thickness: bar.thickness, barColor), frame: barFrame)]
    var centerY = barFrame.centerY
    if case .around = bar.place { centerY = anchors.horizon }
    func centered(_ size: Size) -> Rect { Rect(size, centerX: barFrame.centerX, centerY: centerY) }

    if content.phase == .notice {
      return noticeSeal(in: centered(Size(sealSide, sealSide)), on: barFrame)
    }
    if look.hasSeal {
      let side = min(stage.pixels(proportions.spinnerSide), sealSide)
      var spinner = centered(Size(side, side))
      if stage.isAlignedToStart { spinner.x = barFrame.x }
      parts.append(Part(.bar, .spinner, frame: spinner))
      if case .over(let succeeded) = content.phase {
        parts.append(
          Part(.bar, .seal(succeeded: succeeded), frame: centered(Size(sealSide, sealSide))))
      }
    }
    guard let font = fontInsideRing else { return parts }
    switch content.caption {
    case .percent:
      let face = percentFace(font, alignment: .center)
      parts.append(Part(.caption, .percent(face), frame: centered(size(of: face))))
    case .outcome(_, let succeeded):
      var side = font.size * Inside.markSideInEms
      if case .around = bar.place { side = font.size * Inside.markSideInEmsBesideText }
      parts.append(
        Part(
          .caption, .mark(succeeded ? .tick : .cross, barColor), frame: centered(Size(side, side))))
    case .none, .amount: break
    }
    return parts
  }

  /// Returns an outlined square with an "i", and a line on either side of it.
  private func noticeSeal(in seal: Rect, on line: Rect) -> [Part] {
    let outline = Part.Kind.outline(
      palette.soft, radius: seal.width / 4, width: max(1, Double(seal.width) / 20))
    let parts = [
      Part(.bar, outline, frame: seal), Part(.bar, .mark(.info, palette.text), frame: seal),
    ]
    guard bar.place == .onHorizon else { return parts }
    let gap = pixels(BeamStyle.gapBesideSeal, tiny: 2)
    let thin = line.centering(Size(line.width, pixels(BeamStyle.lineThickness, tiny: 1)))
    return parts
      + [thin.columns(0, seal.x - gap), thin.columns(seal.right + gap, .max)].map {
        Part(.bar, .pill(stage.isOneBit ? palette.text : palette.track), frame: $0)
      }
  }

  /// With `beam`, the percent sign is half as large as the digits, and fainter.
  func percentFace(_ font: Font, alignment: PercentFace.Alignment) -> PercentFace {
    let hasSmallSign = look.hasSeal && !stage.isTiny
    return PercentFace(
      pattern: settings.words[.percent], digits: font,
      sign: hasSmallSign ? fonts.font(font.size / 2) : font,
      color: stage.palette.text, signColor: hasSmallSign ? stage.palette.soft : stage.palette.text,
      alignment: alignment)
  }

  /// The box that holds the largest percentage.
  func size(of face: PercentFace) -> Size {
    let words = face.words
    let pieces = [(words.before, face.sign), ("100", face.digits), (words.after, face.sign)]
    let width = pieces.reduce(face.signGap) { $0 + typesetter.set($1.0, $1.1).size.width }
    return Size(min(width, area.width), face.digits.lineHeight)
  }
}
