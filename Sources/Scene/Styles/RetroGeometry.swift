import Graphics
import Settings
import System

/// Where the layers of `retro` lie. Top and bottom edges fall on whole pixels, so they are crisp.
struct RetroGeometry {
  /// The fill or the runner, together with the glare on its upper half.
  struct GlossyPill {
    let body: Pill
    let glare: Pill
  }

  /// The bar's height, in the units that the `retro` settings use.
  private static let unitsPerHeight = 10.0
  /// How many units the glare stays away from each end of its body.
  private static let glareInset = 1.5
  /// A bar with fewer rows of pixels than this has no border.
  private static let smallestHeightWithBorder = 4

  let frame: Rect
  /// The size in pixels of the unit that the `retro` settings give their lengths in.
  let unit: Double
  /// The radius of the groove's corners, in pixels.
  let radius: Double
  /// The width of the half of the border that shows, in pixels.
  let rim: Int
  /// The part of the frame that lies inside the rim.
  let inside: Rect

  init(_ frame: Rect, _ retro: Settings.Retro) {
    self.frame = frame
    unit = Double(frame.height) / RetroGeometry.unitsPerHeight
    radius = retro.radius * unit
    let hasBorder = retro.border > 0 && frame.height >= RetroGeometry.smallestHeightWithBorder
    rim = hasBorder ? max(1, Int(nearest: retro.border / 2 * unit)) : 0
    inside = frame.inset(x: rim, y: rim)
  }

  /// The shape of the groove.
  var outline: Pill { Pill(frame, radius: radius) }

  private var insideRadius: Double { radius - Double(rim) }

  /// Returns the body of the fill at a value of 0...1.
  func fillBody(at value: Double) -> Pill {
    let right = Double(frame.x - rim) + Double(frame.width) * value
    return Pill(from: Double(inside.x), to: right, rows: inside, radius: insideRadius)
  }

  func fill(at value: Double) -> GlossyPill {
    withGlare(fillBody(at: value))
  }

  func runner(_ stretch: Stretch) -> GlossyPill {
    withGlare(inside.pill(stretch, radius: insideRadius))
  }

  private func withGlare(_ body: Pill) -> GlossyPill {
    let upperHalf = Rect(x: frame.x, y: frame.y, width: frame.width, height: frame.height / 2)
    let inset = RetroGeometry.glareInset * unit
    let glare = Pill(
      from: body.left + inset, to: body.right - inset, rows: upperHalf, radius: radius / 2)
    return GlossyPill(body: body, glare: glare)
  }
}
