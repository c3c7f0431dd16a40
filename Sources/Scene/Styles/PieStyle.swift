import Graphics
import Settings

/// The logo, or a plain tile, under a veil that a growing slice is knocked out of.
final class PieStyle: BarStyle {
  static var entry: StyleEntry { StyleEntry(name: "pie", form: .tile) { PieStyle($0) } }

  private let tile: Mask
  /// The veil outside the disc, and inside it.
  private let surround: Mask
  private let discMask: Mask
  private let disc: Annulus
  private let ground: Paint
  private let veil: Paint
  private let logo: Paint?
  let opaquePart: Rect

  private init(_ context: BarContext) {
    let frame = context.frame
    let side = Double(context.frame.width)
    let inset = context.settings.bar.inset.map(context.pixels) ?? side * 0.1
    let disc = Annulus(in: frame, inset: min(inset, side * 0.4), thickness: side)
    let outline = Pill(frame, radius: side * 0.22)
    self.disc = disc
    discMask = disc.mask()
    tile = Mask(frame, coverage: outline.coverage)
    veil = Paint(Color(argb: context.settings.bar.veil))
    let alpha = Color(argb: context.settings.bar.veil).alpha
    surround = Mask(frame) { x, y in
      // Where both parts of the veil share a pixel, they must add up to one, with no seam.
      let inside = coverage(inside: disc.outer - length(x - disc.centerX, y - disc.centerY))
      return outline.coverage(x, y) * (1 - inside) / max(0.01, 1 - alpha * inside)
    }
    logo = context.logo
    let color = logo == nil ? context.color : context.track
    ground = Paint(color)
    opaquePart = color.alpha == 1 ? outline.middle : .empty
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    // Most frames lie well inside the disc, where none of the masks hides anything.
    let isInside = disc.farthest(of: canvas.clip) < disc.outer - 1
    if isInside { canvas.fill(ground, in: canvas.clip) } else { canvas.fill(ground, through: tile) }
    if let logo { canvas.draw(logo) }
    guard bar.value < 1 || bar.runnerPhase != nil else { return }
    if !isInside { canvas.fill(veil, through: surround) }
    let slice = Wedge(from: 0, to: bar.value)
    let x0 = disc.centerX
    let y0 = disc.centerY
    let clip = canvas.clip
    if let runner = bar.runner(orbits: true).map({ Wedge(from: $0.start, to: $0.end) }) {
      canvas.fill(veil, through: discMask) { x, y in
        let veiled = 1 - slice.coverage(x - x0, y - y0)
        return veiled + (0.45 - veiled) * runner.coverage(x - x0, y - y0)
      }
    } else if !isInside {
      canvas.fill(veil, through: discMask) { x, y in 1 - slice.coverage(x - x0, y - y0) }
    } else if slice.showsOnlyEnd(
      left: Float(clip.x) - x0, top: Float(clip.y) - y0, right: Float(clip.right) - x0,
      bottom: Float(clip.bottom) - y0)
    {
      canvas.fill(veil, in: clip) { x, y in 1 - slice.endCoverage(x - x0, y - y0) }
    } else {
      canvas.fill(veil, in: clip) { x, y in 1 - slice.coverage(x - x0, y - y0) }
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    if old != new && max(old.value, new.value) == 1 { return damage.add(tile.frame) }
    disc.addChange(
      from: Stretch(start: 0, end: old.value), to: Stretch(start: 0, end: new.value),
      roundCaps: false, to: &damage)
    disc.addChange(
      from: old.runner(orbits: true), to: new.runner(orbits: true), roundCaps: false, to: &damage)
  }
}
