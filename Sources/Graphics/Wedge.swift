import CSystem

/// The direction at `turns` clockwise from twelve o'clock.
package func direction(turns: Double) -> (x: Float, y: Float) {
  (Float(sin(turns * 2 * .pi)), Float(-cos(turns * 2 * .pi)))
}

/// A wedge around the origin, between two angles in turns clockwise from twelve o'clock.
package struct Wedge {
  package let start: (x: Float, y: Float)
  package let end: (x: Float, y: Float)
  private let sweep: Double

  package init(from start: Double, to end: Double) {
    self.start = direction(turns: start)
    self.end = direction(turns: end)
    sweep = end - start
  }

  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    guard sweep > 0, sweep < 1 else { return sweep > 0 ? 1 : 0 }
    let pastStart = start.x * y - start.y * x
    let beforeEnd = end.y * x - end.x * y
    // Each edge is a ray, not a line, so that it changes no pixel on the far side.
    let isAtStart = abs(pastStart) < 0.5 && start.x * x + start.y * y > 0
    let isAtEnd = abs(beforeEnd) < 0.5 && end.x * x + end.y * y > 0
    if isAtStart && isAtEnd { return max(0, min(1, pastStart + beforeEnd + (sweep < 0.5 ? 0 : 1))) }
    if isAtStart || isAtEnd { return 0.5 + (isAtStart ? pastStart : beforeEnd) }
    let isInside = sweep < 0.5 ? pastStart > 0 && beforeEnd > 0 : pastStart > 0 || beforeEnd > 0
    return isInside ? 1 : 0
  }

  /// Whether only the end can be seen in this box, so that `endCoverage` gives the same there.
  package func showsOnlyEnd(left: Float, top: Float, right: Float, bottom: Float) -> Bool {
    func isClear(_ x: Float, _ y: Float) -> Bool {
      let pastStart = start.x * y - start.y * x
      return (sweep < 0.5 ? pastStart : -pastStart) > 1 && end.x * x + end.y * y > 1
    }
    return sweep > 0 && sweep < 1 && isClear(left, top) && isClear(right, top)
      && isClear(left, bottom) && isClear(right, bottom)
  }

  @inline(__always)
  package func endCoverage(_ x: Float, _ y: Float) -> Float {
    Graphics.coverage(inside: end.y * x - end.x * y)
  }
}
