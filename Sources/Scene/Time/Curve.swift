/// A cubic Bézier curve from (0, 0) to (1, 1), as CSS uses for timing.
struct Curve {
  /// How often the search for a point on the curve halves its interval.
  private static let bisectionCount = 40

  /// This curve starts fast and settles gently.
  static let out = Curve(x1: 0.2, y1: 0, x2: 0, y2: 1)
  /// This curve goes a little too far and comes back.
  static let pop = Curve(x1: 0.3, y1: 1.5, x2: 0.6, y2: 1)

  let x1: Double
  let y1: Double
  let x2: Double
  let y2: Double

  /// Returns how far the movement is once `share` of its time has passed. It stands still before 0
  /// and after 1.
  func value(at share: Double) -> Double {
    guard share > 0 else { return 0 }
    guard share < 1 else { return 1 }
    return Curve.bezier(y1, y2, at: Curve.solveBezier(x1, x2, for: share))
  }

  /// Returns one coordinate of the cubic Bézier curve with the points 0, `first`, `second` and 1.
  private static func bezier(_ first: Double, _ second: Double, at parameter: Double) -> Double {
    let rest = 1 - parameter
    let fromControlPoints = 3 * rest * parameter * (rest * first + parameter * second)
    return fromControlPoints + parameter * parameter * parameter
  }

  /// Returns the parameter, 0...1, at which `bezier` reaches `x`.
  private static func solveBezier(_ first: Double, _ second: Double, for x: Double) -> Double {
    var low = 0.0
    var high = 1.0
    for _ in 0..<bisectionCount {
      let middle = (low + high) / 2
      if bezier(first, second, at: middle) < x {
        low = middle
      } else {
        high = middle
      }
    }
    return high
  }
}
