/// The part of the plane that lies between two rays from the origin.
package struct Wedge {
  /// The direction of the edge at which the wedge starts.
  package let start: Vector
  /// The direction of the edge at which the wedge ends, going clockwise.
  package let end: Vector
  /// The angle between the edges, in turns.
  private let sweep: Double

  /// Makes a wedge between two angles, which are in turns clockwise from twelve o'clock.
  package init(from start: Double, to end: Double) {
    self.start = direction(turns: start)
    self.end = direction(turns: end)
    sweep = end - start
  }

  /// Returns the share, 0...1, that the wedge covers of the pixel whose centre is (`x`, `y`).
  ///
  /// A pixel within half a pixel of an edge is covered in part. Any other pixel is inside if it is
  /// on the inner side of both edges or, for a wedge of half a turn or more, of either edge.
  ///
  /// For example, in the wedge from twelve to three o'clock, a point is x past the start and -y
  /// before the end:
  ///
  ///     point        past start  before end  coverage
  ///     (10, -10)    10          10          1, because it is inside both edges
  ///     (0.25, -10)  0.25        10          0.75, because it is on the starting edge
  ///     (0.25, 10)   0.25        -10         0, because that edge does not go on past the origin
  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    guard sweep > 0 else { return 0 }
    guard sweep < 1 else { return 1 }
    let pastStart = distancePastStart(x, y)
    let beforeEnd = distanceBeforeEnd(x, y)
    // Each edge is a ray and not a line, so that it changes no pixel beyond the origin.
    let isOnStart = abs(pastStart) < 0.5 && start.distanceAlong(x, y) > 0
    let isOnEnd = abs(beforeEnd) < 0.5 && end.distanceAlong(x, y) > 0

    if isOnStart && isOnEnd {
      // The pixel holds either a sliver of the wedge, or a sliver of the gap between its edges.
      let base: Float = isUnderHalfTurn ? 0 : 1
      return max(0, min(1, pastStart + beforeEnd + base))
    }
    if isOnStart { return 0.5 + pastStart }
    if isOnEnd { return 0.5 + beforeEnd }
    if isUnderHalfTurn {
      return pastStart > 0 && beforeEnd > 0 ? 1 : 0
    }
    return pastStart > 0 || beforeEnd > 0 ? 1 : 0
  }

  /// Returns whether the ending edge alone decides the coverage in a box, so that the cheaper
  /// `endCoverage` gives the same results there as `coverage`.
  package func showsOnlyEnd(left: Float, top: Float, right: Float, bottom: Float) -> Bool {
    func isClearOfStart(_ x: Float, _ y: Float) -> Bool {
      let pastStart = distancePastStart(x, y)
      let clearance = isUnderHalfTurn ? pastStart : -pastStart
      return clearance > 1 && end.distanceAlong(x, y) > 1
    }
    guard sweep > 0, sweep < 1 else { return false }
    return isClearOfStart(left, top) && isClearOfStart(right, top)
      && isClearOfStart(left, bottom) && isClearOfStart(right, bottom)
  }

  /// Returns a pixel's coverage as the ending edge alone gives it.
  @inline(__always)
  package func endCoverage(_ x: Float, _ y: Float) -> Float {
    Graphics.coverage(inside: distanceBeforeEnd(x, y))
  }

  @inline(__always)
  private var isUnderHalfTurn: Bool { sweep < 0.5 }

  /// Returns how far a point lies on the clockwise side of the line through the starting edge.
  @inline(__always)
  private func distancePastStart(_ x: Float, _ y: Float) -> Float {
    start.x * y - start.y * x
  }

  /// Returns how far a point lies on the anticlockwise side of the line through the ending edge.
  @inline(__always)
  private func distanceBeforeEnd(_ x: Float, _ y: Float) -> Float {
    end.y * x - end.x * y
  }
}

extension Vector {
  /// Returns how far from the origin a point lies in this direction, which must have length 1.
  @inline(__always)
  fileprivate func distanceAlong(_ x: Float, _ y: Float) -> Float {
    self.x * x + self.y * y
  }
}
