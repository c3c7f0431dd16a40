import Graphics

/// The part of a round bar between two radii; a disc where the inner one is 0. Angles are turns,
/// clockwise from twelve o'clock.
struct Annulus {
  let frame: Rect
  let inner: Float
  let outer: Float
  let centerX: Float
  let centerY: Float

  /// `inset` from the edge of the square `frame`.
  init(in frame: Rect, inset: Double, thickness: Double) {
    self.frame = frame
    outer = max(1, Float(frame.width) / 2 - Float(inset))
    inner = max(0, outer - Float(thickness))
    centerX = Float(frame.x + frame.right) / 2
    centerY = Float(frame.y + frame.bottom) / 2
  }

  /// `angular` gets points on the annulus, from its centre.
  func mask(angular: (Float, Float) -> Float = { _, _ in 1 }) -> Mask {
    Mask(frame) { x, y in
      let radius = length(x - centerX, y - centerY)
      let radial =
        coverage(inside: outer - radius) - (inner > 0 ? coverage(inside: inner - radius) : 0)
      return radial > 0 ? radial * angular(x - centerX, y - centerY) : 0
    }
  }

  /// False for what lies in the hole, where the percentage changes often.
  func mayTouch(_ rect: Rect) -> Bool { farthest(of: rect) > inner - 1 }

  /// From the centre to the farthest corner.
  func farthest(of rect: Rect) -> Float {
    let x = max(abs(Float(rect.x) - centerX), abs(Float(rect.right) - centerX))
    let y = max(abs(Float(rect.y) - centerY), abs(Float(rect.bottom) - centerY))
    return length(x, y)
  }

  /// Fills the part of this annulus's `mask` that lies in `stretch`.
  @_optimize(speed)
  func fill(
    _ stretch: Stretch?, of mask: Mask, with paint: Paint, roundCaps: Bool, on canvas: Canvas
  ) {
    guard let stretch, stretch.end > stretch.start else { return }
    let wedge = Wedge(from: stretch.start, to: stretch.end)
    let middle = (inner + outer) / 2
    let cap = roundCaps ? (outer - inner) / 2 : -1
    canvas.fill(paint, through: mask) { x, y in
      let x = x - centerX
      let y = y - centerY
      let inside = wedge.coverage(x, y)
      guard inside < 1, roundCaps else { return inside }
      let toStart = length(x - wedge.start.x * middle, y - wedge.start.y * middle)
      let toEnd = length(x - wedge.end.x * middle, y - wedge.end.y * middle)
      return max(inside, coverage(inside: cap - min(toStart, toEnd)))
    }
  }

  /// Adds what the two ends of a stretch sweep over as it changes.
  func addChange(from old: Stretch?, to new: Stretch?, roundCaps: Bool, to damage: inout Damage) {
    guard old != new else { return }
    let reach = roundCaps ? (outer - inner) / 2 : 0
    guard let old, let new, old.end > old.start, new.end > new.start else {
      if let old { addSweep(from: old.start, to: old.end, reach: reach, to: &damage) }
      if let new { addSweep(from: new.start, to: new.end, reach: reach, to: &damage) }
      return
    }
    // A runner's angles wrap round; it has not gone back a whole turn.
    let turns = (new.start - old.start).rounded()
    if old.start != new.start {
      addSweep(from: old.start, to: new.start - turns, reach: reach, to: &damage)
    }
    if old.end != new.end {
      addSweep(from: old.end, to: new.end - turns, reach: reach, to: &damage)
    }
  }

  /// In pieces along the arc and along the radius, since one box around a slanted edge is
  /// mostly pixels that did not change.
  private func addSweep(from start: Double, to end: Double, reach: Float, to damage: inout Damage) {
    let steps = max(1, Int(ceilingOf: abs(end - start) * 16))
    let near = inner + reach
    let far = outer - reach
    let rings = min(6, max(1, Int(far - near) / 16))
    // An arc of a sixteenth of a turn bulges 2% of its radius past its chord.
    let padding = Double(reach) + 0.6 + Double(outer) * min(0.02, abs(end - start))
    for step in 0..<steps {
      let first = direction(turns: start + (end - start) * Double(step) / Double(steps))
      let second = direction(turns: start + (end - start) * Double(step + 1) / Double(steps))
      for ring in 0..<rings {
        let from = near + (far - near) * Float(ring) / Float(rings)
        let radii = SIMD4(from, from, from, from) + SIMD4(0, 0, 1, 1) * (far - near) / Float(rings)
        let xs = radii * SIMD4(first.x, second.x, first.x, second.x) + centerX
        let ys = radii * SIMD4(first.y, second.y, first.y, second.y) + centerY
        damage.add(
          Rect(
            left: Int(floorOf: Double(xs.min()) - padding),
            top: Int(floorOf: Double(ys.min()) - padding),
            right: Int(ceilingOf: Double(xs.max()) + padding),
            bottom: Int(ceilingOf: Double(ys.max()) + padding)))
      }
    }
  }
}
