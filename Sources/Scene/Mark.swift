import Graphics

extension Mask {
  /// A tick or a cross, so that the outcome does not rest on colour: by itself, or knocked out
  /// of a disc.
  init(markIn frame: Rect, succeeded: Bool, onDisc: Bool) {
    typealias Point = (x: Float, y: Float)
    let strokes: [(Point, Point)] =
      succeeded
      ? [((-0.23, 0.02), (-0.07, 0.18)), ((-0.07, 0.18), (0.23, -0.17))]
      : [((-0.18, -0.18), (0.18, 0.18)), ((-0.18, 0.18), (0.18, -0.18))]
    let side = Float(frame.width)
    let halfWidth = max(0.8, side * (onDisc ? 0.06 : 0.04))
    self.init(frame) { x, y in
      let u = (x - Float(frame.x)) / side - 0.5
      let v = (y - Float(frame.y)) / side - 0.5
      let away = strokes.reduce(1) { min($0, distance(u, v, toLineFrom: $1.0, to: $1.1)) }
      let stroke = coverage(inside: halfWidth - away * side)
      return onDisc ? coverage(inside: (0.5 - length(u, v)) * side) * (1 - stroke) : stroke
    }
  }
}
