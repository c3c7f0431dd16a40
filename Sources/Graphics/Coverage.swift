import CSystem

/// Returns the share of a pixel, 0...1, that a shape covers. The pixel's centre lies `distance`
/// pixels inside the shape's edge, or outside it if the distance is negative.
@inline(__always)
package func coverage(inside distance: Float) -> Float {
  if distance > 0.5 { return 1 }
  return distance > -0.5 ? distance + 0.5 : 0
}

/// Maps 0...1 to itself, along a curve that starts and ends gently.
package func smoothStep(_ share: Float) -> Float { share * share * (3 - 2 * share) }

/// Returns a pixel's coverage where the edge is blurred as CSS and Core Graphics blur it: with a
/// Gaussian whose standard deviation is half of `blur`.
package func coverage(inside distance: Float, blur: Float) -> Float {
  let smallestBlur: Float = 0.5
  if blur < smallestBlur { return coverage(inside: distance) }
  let squareRootOfTwo: Float = 1.414_213_6
  let deviation = blur / 2
  return 0.5 + 0.5 * erff(distance / (deviation * squareRootOfTwo))
}
