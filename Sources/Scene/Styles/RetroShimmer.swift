import Graphics
import Settings
import System

/// The long, soft shimmer that crosses the fill of `retro`.
///
/// The shimmer's colours from top to bottom are cached. They are drawn through a mask of one row,
/// which slides along the bar.
struct RetroShimmer {
  /// Where the shimmer is in one frame, in pixels.
  private struct Extent {
    /// The x of the brightest column.
    let center: Double
    /// How far the shimmer reaches to each side, which is half the glare's width.
    let reach: Double
  }

  /// The shimmer fades out in this many seconds at the end of a crossing.
  private static let fadeTime = 0.1
  /// The number of columns of `profile` that are kept, and painted at a time.
  private static let runWidth = 192

  private let geometry: RetroGeometry
  /// The time that one crossing takes, in seconds.
  private let crossingTime: Double
  /// The shimmer's colour in each row, where it is brightest.
  private let profile: Paint

  init(_ geometry: RetroGeometry, _ retro: Settings.Retro) {
    self.geometry = geometry
    crossingTime = retro.shimmerTime
    let color = Color(argb: retro.shimmer)
    let halfHeight = Float(geometry.frame.height / 2)
    let blur = Float(retro.shimmerGlow * geometry.unit)
    // The shimmer fills the upper half of the bar, over a glow that is a blurred copy of it.
    profile = Paint(rows: geometry.frame, runWidth: RetroShimmer.runWidth) { row in
      let y = Float(row) + 0.5
      let belowTop = coverage(inside: y, blur: blur)
      let aboveMiddle = coverage(inside: halfHeight - y, blur: blur)
      let glow = belowTop + aboveMiddle - 1
      guard y < halfHeight else { return color.faded(to: glow) }
      return color.faded(to: 1 + (1 - color.alpha) * glow)
    }
  }

  /// Returns the box that the shimmer is drawn in, which is empty if there is no shimmer.
  func bounds(_ bar: BarState) -> Rect {
    guard let extent = extent(bar) else { return .empty }
    let left = Int(floorOf: extent.center - extent.reach)
    let right = Int(ceilingOf: extent.center + extent.reach)
    return geometry.fillBody(at: bar.value).bounds.columns(left, right)
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    guard let extent = extent(bar), let age = bar.shimmerAge else { return }
    let canvas = canvas.clipped(to: bounds(bar))
    let fill = geometry.fillBody(at: bar.value)
    let peak = Float(min(1, (crossingTime - age) / RetroShimmer.fadeTime))
    let center = Float(extent.center)
    let slope = peak / Float(extent.reach)

    canvas.fill(profile, in: fill.middle, peak: peak, at: center, slope: slope)
    fill.forEachEnd { end in
      guard end.intersects(canvas.clip) else { return }
      canvas.fill(profile, in: end) { x, y in
        let brightness = max(0, peak - abs(x - center) * slope)
        return brightness * fill.coverage(x, y)
      }
    }
  }

  /// Returns where the shimmer is, or nil if it is resting or the glare is under a pixel wide.
  private func extent(_ bar: BarState) -> Extent? {
    guard let age = bar.shimmerAge else { return nil }
    let glare = geometry.fill(at: bar.value).glare
    let width = glare.right - glare.left
    if width < 1 { return nil }
    // The centre goes from half a width before the glare to half a width after it.
    let position = 2 * age / crossingTime - 0.5
    return Extent(center: glare.left + width * position, reach: width / 2)
  }
}
