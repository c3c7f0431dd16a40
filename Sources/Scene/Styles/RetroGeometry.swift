import Graphics
import Settings

/// Where the layers of `retro` lie. Top and bottom edges fall on whole pixels, to be crisp.
struct RetroGeometry {
  let frame: Rect
  /// A tenth of the height, which all lengths are in.
  let unit: Double
  let radius: Double
  /// The half of the border that shows.
  let rim: Int
  let inside: Rect

  init(_ frame: Rect, _ retro: Settings.Retro) {
    self.frame = frame
    unit = Double(frame.height) / 10
    radius = retro.radius * unit
    rim = retro.border > 0 && frame.height > 3 ? max(1, Int(nearest: retro.border / 2 * unit)) : 0
    inside = frame.inset(x: rim, y: rim)
  }

  var outline: Pill { Pill(frame, radius: radius) }

  func fill(at value: Double) -> Pill {
    let right = Double(frame.x - rim) + Double(frame.width) * value
    return Pill(from: Double(inside.x), to: right, rows: inside, radius: radius - Double(rim))
  }

  func glare(at value: Double) -> Pill { glare(over: fill(at: value)) }

  private func glare(over fill: Pill) -> Pill {
    let upperHalf = Rect(x: frame.x, y: frame.y, width: frame.width, height: frame.height / 2)
    return Pill(
      from: fill.left + 1.5 * unit, to: fill.right - 1.5 * unit, rows: upperHalf, radius: radius / 2
    )
  }

  func runner(_ stretch: Stretch) -> (body: Pill, glare: Pill) {
    let body = inside.pill(stretch, radius: radius - Double(rim))
    return (body, glare(over: body))
  }
}
