import Graphics
import Settings

/// The size of the bar, and how it shares the screen with the text.
struct BarPlan {
  enum Place: Equatable {
    case onHorizon
    /// A round bar stands at this frame, at the side of a screen that is too low to stack it on
    /// text.
    case beside(Rect)
    /// A ring stands at this frame, and all else is inside it.
    case around(Rect)
  }

  // These are the usual sizes of the styles other than `beam`, in points.
  private static let straightWidth = 320.0
  private static let roundSide = 124.0
  private static let tileSide = 104.0
  /// The rim of a round screen stays this far inside its edge.
  private static let rimMargin = 8.0
  private static let gapBeside = 4.0

  /// A straight bar of the usual width takes at most this much of the screen's width.
  private static let largestStraightPercent = 82
  /// A round bar beside the text takes at most this much of the area's width.
  private static let largestBesidePercent = 36
  /// The text inside a ring keeps this share of the ring's side free at each edge.
  private static let insidePercent = 12
  /// An area with fewer rows of pixels than this has no room for a round bar above its text.
  private static let lowAreaHeight = 120
  private static let thinnestStrokeInPixels = 2

  /// The size is 0x0 if there is no bar.
  private(set) var size = Size(0, 0)
  /// A straight bar's height or a ring's stroke, in pixels.
  private(set) var thickness = 0
  private(set) var place = Place.onHorizon
  /// The part of the screen that is left for all else.
  private(set) var textArea: Rect

  init(_ stage: Stage, _ fit: Fit, in area: Rect) {
    textArea = area
    guard let style = stage.style else { return }
    let isBeam = style.form == .beam
    let usualThickness =
      isBeam ? stage.pixels(stage.proportions.barThickness) : stage.metrics.points(style.thickness)
    thickness = stage.settings.bar.thickness.map(stage.metrics.down) ?? usualThickness
    switch style.form {
    case .beam where stage.proportions.kind == .round: planRim(stage)
    case .beam, .straight: planStraightBar(stage)
    case .round, .tile: planSquareBar(stage, fit)
    }
  }

  private mutating func planStraightBar(_ stage: Stage) {
    let limits = stage.limits
    let usualWidth: Int
    if stage.style?.form == .beam {
      usualWidth = min(stage.pixels(stage.proportions.barWidth), stage.column(in: textArea).width)
    } else {
      let widest = min(limits.width * BarPlan.largestStraightPercent / 100, textArea.width)
      usualWidth = min(stage.metrics.points(BarPlan.straightWidth), widest)
      // An even thickness puts the lower edge of the glare of `retro` on a pixel edge.
      if stage.settings.bar.thickness == nil { thickness += thickness % 2 }
    }
    thickness = max(1, min(thickness, limits.height))
    let wantedWidth = stage.settings.bar.width.map(stage.metrics.across) ?? usualWidth
    size = Size(max(1, min(max(wantedWidth, thickness), limits.width)), thickness)
  }

  private mutating func planRim(_ stage: Stage) {
    let limits = stage.limits
    let usualSide = limits.width - 2 * stage.pixels(BarPlan.rimMargin)
    setSide(stage.settings.bar.width.map(stage.metrics.across) ?? usualSide, within: limits)
    place = .around(frameAround(stage))
  }

  private mutating func planSquareBar(_ stage: Stage, _ fit: Fit) {
    let area = textArea
    let isLowAndWide = area.height < BarPlan.lowAreaHeight && area.width > area.height * 3 / 2
    let isBeside = isLowAndWide && stage.settings.bar.place == Settings.Place()
    let setSide = stage.settings.bar.width.map(stage.metrics.across)
    if let setSide {
      self.setSide(setSide, within: stage.limits)
    } else {
      let usualSide = stage.metrics.points(
        stage.style?.form == .tile ? BarPlan.tileSide : BarPlan.roundSide)
      let besideSide = min(usualSide, area.width * BarPlan.largestBesidePercent / 100)
      let side =
        isBeside
        ? besideSide
        : Int(
          Double(usualSide) * (fit.has(.smallSeal) ? min(0.5, fit.pictureScale) : fit.pictureScale))
      // A bar that has to shrink gets a thinner stroke too.
      if stage.settings.bar.thickness == nil { thickness = thickness * side / max(1, usualSide) }
      self.setSide(side, within: area)
    }

    if isBeside {
      let frame = Rect(size, x: area.x, y: area.centerY - size.height / 2).kept(
        inside: stage.limits)
      place = .beside(frame)
      textArea = area.columns(frame.right + stage.pixels(BarPlan.gapBeside), area.right)
    } else if setSide != nil && fit.ringEnclosesText && stage.style?.form == .round
      && size.height > area.height / 2
    {
      let frame = frameAround(stage)
      let inset = thickness + size.width * BarPlan.insidePercent / 100
      place = .around(frame)
      textArea = frame.inset(x: inset, y: inset)
    }
  }

  /// The frame of a ring that has the text inside it.
  private func frameAround(_ stage: Stage) -> Rect {
    let wanted = stage.settings.bar.place
    let centerX = wanted.x.map(stage.column(forSet:)) ?? textArea.centerX
    let centerY = wanted.y.map(stage.metrics.down) ?? stage.limits.centerY
    return Rect(size, centerX: centerX, centerY: centerY).kept(inside: stage.limits)
  }

  private mutating func setSide(_ wanted: Int, within room: Rect) {
    let side = max(1, min(wanted, room.width, room.height))
    size = Size(side, side)
    thickness = max(1, min(max(thickness, BarPlan.thinnestStrokeInPixels), side / 2))
  }
}
