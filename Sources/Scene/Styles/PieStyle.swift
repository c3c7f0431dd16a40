import Graphics
import Settings

/// A tile, with the logo on it if there is one, under a veil. A growing slice of a disc is cut out
/// of the veil.
final class PieStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "pie", form: .tile) { PieStyle($0) }
  }

  // These three lengths are shares of the tile's side.
  private static let usualInset = 0.1
  private static let largestInset = 0.4
  private static let cornerRadius = 0.22
  /// How much of the veil covers the runner, both on the slice and off it.
  private static let veilOverRunner: Float = 0.45
  /// This floor keeps an opaque veil from causing a division by 0.
  private static let smallestTransparency: Float = 0.01

  private let disc: Annulus
  private let tileMask: Mask
  /// The part of the veil that lies outside the disc.
  private let surroundMask: Mask
  /// The part of the veil that lies inside the disc, before the slice is cut out.
  private let discMask: Mask
  private let tilePaint: Paint
  private let veilPaint: Paint
  private let logo: Paint?
  private let opaqueTile: Rect

  private init(_ context: BarContext) {
    let frame = context.frame
    let side = Double(frame.width)
    let wantedInset = context.settings.bar.inset.map(context.pixels) ?? side * PieStyle.usualInset
    let inset = min(wantedInset, side * PieStyle.largestInset)
    let disc = Annulus(in: frame, inset: inset, thickness: side)
    let outline = Pill(frame, radius: side * PieStyle.cornerRadius)
    let veilColor = Color(argb: context.settings.bar.veil)
    let tileColor = context.logo == nil ? context.color : context.trackColor

    self.disc = disc
    discMask = disc.mask()
    tileMask = Mask(frame, coverage: outline.coverage)
    surroundMask = Mask(frame) { x, y in
      // A pixel on the disc's edge gets both parts of the veil, one over the other. The division
      // makes the two add up to exactly one veil, so that no seam shows.
      let inDisc = coverage(inside: disc.outerRadius - length(x - disc.centerX, y - disc.centerY))
      let transparency = max(PieStyle.smallestTransparency, 1 - veilColor.alpha * inDisc)
      return outline.coverage(x, y) * (1 - inDisc) / transparency
    }
    tilePaint = Paint(tileColor)
    veilPaint = Paint(veilColor)
    logo = context.logo
    opaqueTile = tileColor.alpha == 1 ? outline.middle : .empty
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    // The damage of most frames lies well inside the disc, where no mask hides anything.
    let isInsideDisc = disc.distanceToFarthestCorner(of: canvas.clip) < disc.outerRadius - 1
    if isInsideDisc {
      canvas.fill(tilePaint, in: canvas.clip)
    } else {
      canvas.fill(tilePaint, through: tileMask)
    }
    if let logo {
      canvas.draw(logo)
    }

    let hasVeil = bar.value < 1 || bar.runnerPhase != nil
    guard hasVeil else { return }
    if !isInsideDisc {
      canvas.fill(veilPaint, through: surroundMask)
    }
    drawVeilOnDisc(bar, isInsideDisc: isInsideDisc, on: canvas)
  }

  /// Draws the veil on the disc, except for the slice, in the cheapest way that the clip allows.
  @_optimize(speed)
  private func drawVeilOnDisc(_ bar: BarState, isInsideDisc: Bool, on canvas: Canvas) {
    let slice = Wedge(from: 0, to: bar.value)
    let centerX = disc.centerX
    let centerY = disc.centerY

    if let stretch = bar.runner(orbits: true) {
      let runner = Wedge(from: stretch.start, to: stretch.end)
      canvas.fill(veilPaint, through: discMask) { x, y in
        let veil = 1 - slice.coverage(x - centerX, y - centerY)
        return veil + (PieStyle.veilOverRunner - veil) * runner.coverage(x - centerX, y - centerY)
      }
      return
    }
    guard isInsideDisc else {
      canvas.fill(veilPaint, through: discMask) { x, y in
        1 - slice.coverage(x - centerX, y - centerY)
      }
      return
    }

    let clip = canvas.clip
    let showsOnlyEnd = slice.showsOnlyEnd(
      left: Float(clip.x) - centerX, top: Float(clip.y) - centerY,
      right: Float(clip.right) - centerX, bottom: Float(clip.bottom) - centerY)
    if showsOnlyEnd {
      canvas.fill(veilPaint, in: clip) { x, y in 1 - slice.endCoverage(x - centerX, y - centerY) }
    } else {
      canvas.fill(veilPaint, in: clip) { x, y in 1 - slice.coverage(x - centerX, y - centerY) }
    }
  }

  func opaquePart(of bar: BarState) -> Rect { opaqueTile }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    // A full bar has no veil at all, so the whole tile may change.
    if old != new && max(old.value, new.value) == 1 {
      damage.add(tileMask.frame)
      return
    }
    disc.addChange(from: old.fill, to: new.fill, roundCaps: false, to: &damage)
    disc.addChange(
      from: old.runner(orbits: true), to: new.runner(orbits: true), roundCaps: false, to: &damage)
  }
}
