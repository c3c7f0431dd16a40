import Graphics
import Settings

/// The long soft shimmer that crosses the fill of `retro`: a cached profile from top to bottom,
/// through a one-row mask that slides.
struct RetroShimmer {
  private static let fadeTime = 0.1

  private let geometry: RetroGeometry
  private let crossingTime: Double
  private let profile: Paint

  init(_ geometry: RetroGeometry, _ retro: Settings.Retro) {
    self.geometry = geometry
    crossingTime = retro.shimmerTime
    let color = Color(argb: retro.shimmer)
    let half = Float(geometry.frame.height / 2)
    let blur = Float(retro.shimmerGlow * geometry.unit)
    profile = Paint(rows: geometry.frame, run: 192) { row in
      let y = Float(row) + 0.5
      let glow = coverage(inside: y, blur: blur) + coverage(inside: half - y, blur: blur) - 1
      return color.faded(to: y < half ? 1 + (1 - color.alpha) * glow : glow)
    }
  }

  /// Its brightest column, and how far it reaches to each side: half the glare's width.
  private func extent(_ bar: BarState) -> (center: Double, reach: Double)? {
    guard let age = bar.shimmerAge else { return nil }
    let glare = geometry.glare(at: bar.value)
    let width = glare.right - glare.left
    return width < 1 ? nil : (glare.left + width * (2 * age / crossingTime - 0.5), width / 2)
  }

  func bounds(_ bar: BarState) -> Rect {
    guard let (center, reach) = extent(bar) else { return .empty }
    return geometry.fill(at: bar.value).bounds
      .columns(Int(floorOf: center - reach), Int(ceilingOf: center + reach))
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    guard let extent = extent(bar), let age = bar.shimmerAge else { return }
    let canvas = canvas.clipped(to: bounds(bar))
    let fill = geometry.fill(at: bar.value)
    let peak = Float(min(1, (crossingTime - age) / RetroShimmer.fadeTime))
    let center = Float(extent.center)
    let slope = peak / Float(extent.reach)
    canvas.fill(profile, in: fill.middle, peak: peak, at: center, slope: slope)
    fill.forEachEnd { end in
      guard end.intersects(canvas.clip) else { return }
      canvas.fill(profile, in: end) { x, y in
        max(0, peak - abs(x - center) * slope) * fill.coverage(x, y)
      }
    }
  }
}
