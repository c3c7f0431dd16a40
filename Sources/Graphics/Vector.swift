import CSystem

/// A position or a direction, with y pointing down.
package struct Vector {
  package let x: Float
  package let y: Float

  package init(_ x: Float, _ y: Float) {
    self.x = x
    self.y = y
  }
}

/// Returns the distance of (`x`, `y`) from the origin.
@inline(__always)
package func length(_ x: Float, _ y: Float) -> Float {
  (x * x + y * y).squareRoot()
}

/// Returns the vector of length 1 that points `turns` clockwise from twelve o'clock.
package func direction(turns: Double) -> Vector {
  let radians = turns * 2 * .pi
  return Vector(Float(sin(radians)), Float(-cos(radians)))
}

/// Returns the angle of (`x`, `y`) in turns clockwise from twelve o'clock, from 0 to 1.
package func turns(toward x: Float, _ y: Float) -> Float {
  let angle = atan2f(x, -y) / (2 * .pi)
  return angle < 0 ? angle + 1 : angle
}

/// Returns the distance from (`x`, `y`) to the nearest point of the line between `start` and `end`.
package func distance(_ x: Float, _ y: Float, toLineFrom start: Vector, to end: Vector) -> Float {
  let line = Vector(end.x - start.x, end.y - start.y)
  let offset = Vector(x - start.x, y - start.y)
  let projection = (offset.x * line.x + offset.y * line.y) / (line.x * line.x + line.y * line.y)
  let shareOfLine = max(0, min(1, projection))
  return length(offset.x - line.x * shareOfLine, offset.y - line.y * shareOfLine)
}
