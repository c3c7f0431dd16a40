import Graphics

/// A round bar whose fill is an arc that grows along a cached band, over a track if it has one.
/// The styles `ring`, `segmented-ring` and `donut` are made of it.
final class ArcBar: BarStyle {
  /// The parts of the band that are lit in one frame.
  struct Stretches {
    let fill: Stretch
    let runner: Stretch?
  }

  private struct Track {
    let shape: Annulus
    let mask: Mask
  }

  private let band: Annulus
  private let bandMask: Mask
  private let track: Track?
  private let hasRoundCaps: Bool
  private let stretches: (BarState) -> Stretches
  private let trackPaint: Paint
  private let fillPaint: Paint
  private let runnerPaint: Paint

  /// Makes a bar.
  ///
  /// - Parameters:
  ///   - context: The bar's colours.
  ///   - band: The annulus that the fill and the runner move along.
  ///   - track: The annulus behind the band, which must contain it, or nil for no track.
  ///   - roundCaps: Whether the fill and the runner have round ends.
  ///   - pattern: Cuts both the track and the band, as in `Annulus.mask`.
  ///   - stretches: Gives what is lit in a state. By default, the fill ends exactly at the value.
  init(
    _ context: BarContext, band: Annulus, track: Annulus?, roundCaps: Bool = true,
    pattern: (Float, Float) -> Float = { _, _ in 1 },
    stretches: @escaping (BarState) -> Stretches = { bar in
      Stretches(fill: bar.fill, runner: bar.runner(orbits: true))
    }
  ) {
    self.band = band
    bandMask = band.mask(pattern: pattern)
    self.track = track.map { Track(shape: $0, mask: $0.mask(pattern: pattern)) }
    hasRoundCaps = roundCaps
    self.stretches = stretches
    trackPaint = Paint(context.trackColor)
    fillPaint = Paint(context.color)
    runnerPaint = Paint(context.runnerColor)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let widestShape = track?.shape ?? band
    guard widestShape.mayTouch(canvas.clip) else { return }
    let lit = stretches(bar)
    if let track {
      canvas.fill(trackPaint, through: track.mask)
    }
    band.fill(lit.fill, of: bandMask, with: fillPaint, roundCaps: hasRoundCaps, on: canvas)
    band.fill(lit.runner, of: bandMask, with: runnerPaint, roundCaps: hasRoundCaps, on: canvas)
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let before = stretches(old)
    let after = stretches(new)
    band.addChange(from: before.fill, to: after.fill, roundCaps: hasRoundCaps, to: &damage)
    band.addChange(from: before.runner, to: after.runner, roundCaps: hasRoundCaps, to: &damage)
  }
}
