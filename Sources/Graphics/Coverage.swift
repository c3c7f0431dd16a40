import CSystem

/// A pixel's coverage from how far its centre lies inside an edge.
@inline(__always)
package func coverage(inside distance: Float) -> Float {
  distance > 0.5 ? 1 : distance > -0.5 ? distance + 0.5 : 0
}

@inline(__always)
package func length(_ x: Float, _ y: Float) -> Float { (x * x + y * y).squareRoot() }

/// The same for an edge blurred as CSS and Core Graphics do: a Gaussian of half `blur`.
package func coverage(inside distance: Float, blur: Float) -> Float {
  blur < 0.5 ? coverage(inside: distance) : 0.5 + 0.5 * erff(distance / (blur / 2 * 1.414_213_6))
}

/// How far a point is from the line between two others.
package func distance(
  _ x: Float, _ y: Float, toLineFrom from: (x: Float, y: Float), to: (x: Float, y: Float)
) -> Float {
  let dx = to.x - from.x
  let dy = to.y - from.y
  let px = x - from.x
  let py = y - from.y
  let along = max(0, min(1, (px * dx + py * dy) / (dx * dx + dy * dy)))
  return length(px - dx * along, py - dy * along)
}
