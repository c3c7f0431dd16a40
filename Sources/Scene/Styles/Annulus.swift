import Graphics
import System

/// The part of a round bar that lies between two circles. With an inner radius of 0 it is a disc.
///
/// Lengths are in pixels. Angles are in turns, clockwise from twelve o'clock.
struct Annulus {
  /// A sweep is cut into pieces of at most a 16th of a turn.
  private static let arcsPerTurn = 16.0
  /// An arc of a 16th of a turn bulges past its chord by this share of its radius.
  private static let largestBulge = 0.02
  /// A sweep is also cut into rings of at least this width, as far as the annulus is that wide.
  private static let smallestRingWidth = 16
  private static let largestRingCount = 6
  /// An edge changes the pixels whose centres are within half a pixel of it. This margin is a
  /// little more than that.
  private static let edgeMargin = 0.6

  let frame: Rect
  let innerRadius: Float
  let outerRadius: Float
  let centerX: Float
  let centerY: Float

  /// Makes an annulus whose outer circle lies `inset` inside the square `frame`.
  init(in frame: Rect, inset: Double, thickness: Double) {
    self.frame = frame
    outerRadius = max(1, Float(frame.width) / 2 - Float(inset))
    innerRadius = max(0, outerRadius - Float(thickness))
    centerX = Float(frame.x + frame.right) / 2
    centerY = Float(frame.y + frame.bottom) / 2
  }

  /// The radius of a round cap on the end of a stretch.
  private var capRadius: Float { (outerRadius - innerRadius) / 2 }

  /// Rasterises the annulus. `pattern` gets points on it, measured from its centre, and returns how
  /// much of each to keep, 0...1.
  func mask(pattern: (Float, Float) -> Float = { _, _ in 1 }) -> Mask {
    Mask(frame) { screenX, screenY in
      let x = screenX - centerX
      let y = screenY - centerY
      let radius = length(x, y)
      let inHole = innerRadius > 0 ? coverage(inside: innerRadius - radius) : 0
      let onAnnulus = coverage(inside: outerRadius - radius) - inHole
      return onAnnulus > 0 ? onAnnulus * pattern(x, y) : 0
    }
  }

  /// Returns false if `rect` lies wholly in the hole, where the percentage changes often.
  func mayTouch(_ rect: Rect) -> Bool {
    distanceToFarthestCorner(of: rect) > innerRadius - 1
  }

  /// Returns the distance from the centre to the corner of `rect` that is farthest from it.
  func distanceToFarthestCorner(of rect: Rect) -> Float {
    let x = max(abs(Float(rect.x) - centerX), abs(Float(rect.right) - centerX))
    let y = max(abs(Float(rect.y) - centerY), abs(Float(rect.bottom) - centerY))
    return length(x, y)
  }

  /// Fills the part of this annulus's `mask` that lies in `stretch`. `shade` gets points in the
  /// stretch, measured from the centre, and returns how much of each to fill, 0...1.
  @_optimize(speed)
  func fill(
    _ stretch: Stretch?, of mask: Mask, with paint: Paint, roundCaps: Bool, on canvas: Canvas,
    shade: (Float, Float) -> Float = { _, _ in 1 }
  ) {
    guard let stretch, stretch.hasLength else { return }
    let wedge = Wedge(from: stretch.start, to: stretch.end)
    let middleRadius = (innerRadius + outerRadius) / 2
    let capRadius = capRadius
    canvas.fill(paint, through: mask) { screenX, screenY in
      let x = screenX - centerX
      let y = screenY - centerY
      let inWedge = wedge.coverage(x, y)
      guard inWedge < 1, roundCaps else { return inWedge > 0 ? inWedge * shade(x, y) : 0 }
      let toStartCap = length(x - wedge.start.x * middleRadius, y - wedge.start.y * middleRadius)
      let toEndCap = length(x - wedge.end.x * middleRadius, y - wedge.end.y * middleRadius)
      let inCap = coverage(inside: capRadius - min(toStartCap, toEndCap))
      let covered = max(inWedge, inCap)
      return covered > 0 ? covered * shade(x, y) : 0
    }
  }

  /// Adds what the two ends of a stretch sweep over as it changes. Nil stands for no stretch.
  func addChange(from old: Stretch?, to new: Stretch?, roundCaps: Bool, to damage: inout Damage) {
    guard old != new else { return }
    let cap = roundCaps ? capRadius : 0
    guard let old, let new, old.hasLength, new.hasLength else {
      // A stretch that appears or disappears changes along its whole length.
      if let old {
        addSweep(from: old.start, to: old.end, capRadius: cap, to: &damage)
      }
      if let new {
        addSweep(from: new.start, to: new.end, capRadius: cap, to: &damage)
      }
      return
    }
    // A runner's angles wrap round, which must not be taken for a movement of whole turns.
    let wholeTurns = (new.start - old.start).rounded()
    if old.start != new.start {
      addSweep(from: old.start, to: new.start - wholeTurns, capRadius: cap, to: &damage)
    }
    if old.end != new.end {
      addSweep(from: old.end, to: new.end - wholeTurns, capRadius: cap, to: &damage)
    }
  }

  /// Adds the pixels that one end of a stretch passes as it moves between two angles.
  ///
  /// One box around a slanted edge would mostly hold pixels that have not changed. The sweep is
  /// therefore cut into arcs and rings, and each piece gets a box around its four corners.
  ///
  /// For example, take a disc with a radius of 48 around (0, 0), whose edge moves from 0.12 to 0.13
  /// turns. That makes one arc and three rings, with a padding of 0.6 + 0.48 pixels:
  ///
  ///     radii     columns   rows       pixels
  ///     0...16    -2..<13   -13..<2    225
  ///     16...32   9..<25    -25..<-9   256
  ///     32...48   20..<37   -37..<-20  289
  ///
  /// The three boxes hold 770 pixels, where one box around them all would hold 1521.
  private func addSweep(
    from start: Double, to end: Double, capRadius: Float, to damage: inout Damage
  ) {
    let sweep = end - start
    // With round caps, only the cap's centre is followed, and the padding covers the cap.
    let nearRadius = innerRadius + capRadius
    let farRadius = outerRadius - capRadius
    let width = farRadius - nearRadius
    let arcCount = max(1, Int(ceilingOf: abs(sweep) * Annulus.arcsPerTurn))
    let ringCount = min(Annulus.largestRingCount, max(1, Int(width) / Annulus.smallestRingWidth))
    let bulge = Double(outerRadius) * min(Annulus.largestBulge, abs(sweep))
    let padding = Double(capRadius) + Annulus.edgeMargin + bulge

    for arc in 0..<arcCount {
      let first = direction(turns: start + sweep * Double(arc) / Double(arcCount))
      let second = direction(turns: start + sweep * Double(arc + 1) / Double(arcCount))
      for ring in 0..<ringCount {
        let ringStart = nearRadius + width * Float(ring) / Float(ringCount)
        let ringEnd = ringStart + width / Float(ringCount)
        // Each lane holds one of the piece's four corners.
        let radii = SIMD4(ringStart, ringStart, ringEnd, ringEnd)
        let cornersX = radii * SIMD4(first.x, second.x, first.x, second.x) + centerX
        let cornersY = radii * SIMD4(first.y, second.y, first.y, second.y) + centerY
        let box = Rect(
          left: Int(floorOf: Double(cornersX.min()) - padding),
          top: Int(floorOf: Double(cornersY.min()) - padding),
          right: Int(ceilingOf: Double(cornersX.max()) + padding),
          bottom: Int(ceilingOf: Double(cornersY.max()) + padding))
        damage.add(box)
      }
    }
  }
}
