import Graphics

/// `beam` on a round screen, where it is the rim. It runs clockwise from twelve o'clock, and angles
/// are in turns.
final class BeamRim: BarStyle {
  /// The thickness of the rim after the work, as a share of its thickness before.
  private static let lineShare: Float = 0.4

  private let context: BarContext
  private let band: Annulus
  private let mask: Mask
  private let tipLength: Double
  private let runnerLength: Double
  /// How far a round cap reaches past the end of a stretch.
  private let capLength: Float
  private let trackPaint: Paint
  private let deepPaint: Paint
  private let fillPaint: Paint
  private let tipPaint: Paint

  init(_ context: BarContext) {
    let stage = context.stage
    let circumference = Double(context.frame.width) * .pi
    self.context = context
    band = Annulus(in: context.frame, inset: 0, thickness: Double(context.thickness))
    mask = band.mask()
    tipLength = min(0.1, Double(stage.pixels(BeamStyle.tipLength)) / circumference)
    runnerLength = min(0.25, Double(stage.pixels(BeamStyle.runnerLength)) / circumference)
    capLength = Float(Double(context.thickness + 1) / circumference)
    trackPaint = Paint(stage.palette.track)
    deepPaint = Paint(stage.palette.deep)
    fillPaint = Paint(context.color)
    tipPaint = Paint(stage.palette.tip)
  }

  /// The stretch that is lit: the end of the fill, or the runner.
  private func litStretch(of bar: BarState) -> Stretch {
    guard let phase = bar.runnerPhase, let crossing = bar.crossing else {
      return Stretch(start: max(0, bar.value - tipLength), end: bar.value)
    }
    guard bar.runsInsideFill else { return Stretch(start: phase - runnerLength, end: phase) }
    let head = bar.value * crossing
    return Stretch(start: max(0, head - runnerLength), end: head)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    guard bar.horizon.opening > 0, band.mayTouch(canvas.clip) else { return }
    guard !context.isOutcome else { return drawLine(bar, on: canvas) }
    canvas.fill(trackPaint, through: mask)
    let lit = litStretch(of: bar)
    let runsOnTrack = bar.runnerPhase != nil && !bar.runsInsideFill
    if runsOnTrack {
      light(lit, with: fillPaint, length: runnerLength, on: canvas)
      light(lit, with: tipPaint, length: tipLength, on: canvas)
    }
    band.fill(bar.fill, of: mask, with: fillPaint, roundCaps: true, on: canvas)
    band.fill(bar.fill, of: mask, with: deepPaint, roundCaps: true, on: canvas) { x, y in
      // What lies beyond the fill's own cap is the cap at its start.
      let angle = turns(toward: x, y)
      return angle > Float(bar.value) + capLength ? 1 : max(0, 1 - 2 * angle)
    }
    if !runsOnTrack {
      light(
        lit, with: tipPaint, length: bar.runnerPhase == nil ? tipLength : runnerLength, on: canvas)
    }
  }

  /// Fills the `length` before a stretch's end, with an opacity that rises as a square.
  private func light(_ stretch: Stretch, with paint: Paint, length: Double, on canvas: Canvas) {
    band.fill(stretch, of: mask, with: paint, roundCaps: true, on: canvas) { x, y in
      let behind = Float(stretch.end) - turns(toward: x, y)
      let nearness = max(0, 1 - max(0, behind - behind.rounded()) / Float(length))
      return nearness * nearness
    }
  }

  private func drawLine(_ bar: BarState, on canvas: Canvas) {
    let middleRadius = (band.innerRadius + band.outerRadius) / 2
    let share = 1 - (1 - BeamRim.lineShare) * bar.horizon.thinning
    let halfWidth = max(0.5, Float(context.thickness) * share / 2)
    func line(_ x: Float, _ y: Float) -> Float {
      coverage(inside: halfWidth - abs(length(x, y) - middleRadius))
    }
    band.fill(
      Stretch(start: bar.value, end: 1), of: mask, with: trackPaint, roundCaps: false, on: canvas,
      shade: line)
    band.fill(bar.fill, of: mask, with: fillPaint, roundCaps: false, on: canvas, shade: line)
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let hasSameShape =
      (old.horizon.opening > 0) == (new.horizon.opening > 0)
      && old.horizon.thinning == new.horizon.thinning
    guard hasSameShape else {
      return band.addChange(from: nil, to: Stretch(start: 0, end: 1), roundCaps: true, to: &damage)
    }
    guard new.horizon.opening > 0 else { return }
    band.addChange(from: old.fill, to: new.fill, roundCaps: true, to: &damage)
    if old.value != new.value && max(old.value, new.value) > 1 - 2 * Double(capLength) {
      // The cap at the start loses its colour as the fill's end comes near.
      band.addChange(
        from: nil, to: Stretch(start: -Double(capLength), end: 0), roundCaps: true, to: &damage)
    }
    guard
      old.value != new.value || old.runnerPhase != new.runnerPhase || old.isStalled != new.isStalled
    else { return }
    band.addChange(from: litStretch(of: old), to: nil, roundCaps: true, to: &damage)
    band.addChange(from: nil, to: litStretch(of: new), roundCaps: true, to: &damage)
  }
}
