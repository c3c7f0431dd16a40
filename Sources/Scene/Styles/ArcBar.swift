import Graphics

/// An arc that grows along a cached band, over a track if it has one: `ring`, `segmented-ring`
/// and `donut`.
final class ArcBar: BarStyle {
  typealias Stretches = (fill: Stretch, runner: Stretch?)

  private let band: Annulus
  private let bandMask: Mask
  private let track: (shape: Annulus, mask: Mask)?
  private let hasRoundCaps: Bool
  private let stretches: (BarState) -> Stretches
  private let trackPaint: Paint
  private let fill: Paint
  private let runner: Paint

  /// `pattern` cuts both track and band by angle.
  init(
    _ context: BarContext, band: Annulus, track: Annulus?, roundCaps: Bool = true,
    pattern: (Float, Float) -> Float = { _, _ in 1 },
    stretches: @escaping (BarState) -> Stretches = {
      (Stretch(start: 0, end: $0.value), $0.runner(orbits: true))
    }
  ) {
    self.band = band
    bandMask = band.mask(angular: pattern)
    self.track = track.map { ($0, $0.mask(angular: pattern)) }
    hasRoundCaps = roundCaps
    self.stretches = stretches
    trackPaint = Paint(context.track)
    fill = Paint(context.color)
    runner = Paint(context.runnerColor)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    guard (track?.shape ?? band).mayTouch(canvas.clip) else { return }
    let stretches = stretches(bar)
    if let track { canvas.fill(trackPaint, through: track.mask) }
    band.fill(stretches.fill, of: bandMask, with: fill, roundCaps: hasRoundCaps, on: canvas)
    band.fill(stretches.runner, of: bandMask, with: runner, roundCaps: hasRoundCaps, on: canvas)
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let before = stretches(old)
    let after = stretches(new)
    band.addChange(from: before.fill, to: after.fill, roundCaps: hasRoundCaps, to: &damage)
    band.addChange(from: before.runner, to: after.runner, roundCaps: hasRoundCaps, to: &damage)
  }
}
