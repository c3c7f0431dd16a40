import Graphics

/// A small sign. The outcome has one, so that it is not told by colour alone.
package enum Mark {
  case tick
  case cross
  case tickOnDisc
  case crossOnDisc
  case plug
  // These three stand for a waiting row, a skipped one, and rows that are left out.
  case ring
  case dash
  case ellipsis

  /// Makes the mark of an outcome, cut out of a disc.
  init(succeeded: Bool) { self = succeeded ? .tickOnDisc : .crossOnDisc }

  /// Rasterises the mark in the square `frame`.
  func mask(in frame: Rect, isOneBit: Bool) -> Mask {
    let strokes = strokes
    let side = Float(frame.width)
    let isOnDisc = self == .tickOnDisc || self == .crossOnDisc
    return Mask(frame) { screenX, screenY in
      let x = (screenX - Float(frame.x)) / side - 0.5
      let y = (screenY - Float(frame.y)) / side - 0.5
      var inked = strokes.reduce(0) { max($0, $1.coverage(x, y, side: side)) }
      if self == .plug { inked = max(inked, Mark.coverageOfPlugBody(x, y, side: side)) }
      if self == .ring { inked = Mark.coverageOfRing(x, y, side: side) }
      if isOnDisc { inked = coverage(inside: (0.5 - length(x, y)) * side) * (1 - inked) }
      return isOneBit ? inked.rounded() : inked
    }
  }

  private var strokes: [Stroke] {
    switch self {
    case .tick: Stroke.tick(halfWidth: 0.04)
    case .tickOnDisc: Stroke.tick(halfWidth: 0.06)
    case .cross: Stroke.cross(halfWidth: 0.04)
    case .crossOnDisc: Stroke.cross(halfWidth: 0.06)
    case .ring: []
    case .dash: [Stroke(start: Vector(-0.25, 0), end: Vector(0.25, 0), halfWidth: 0.05)]
    case .ellipsis:
      [-0.3, 0, 0.3].map {
        Stroke(start: Vector($0, 0), end: Vector($0 + 0.001, 0), halfWidth: 0.08)
      }
    case .plug:
      // These are the two pins and the cable.
      [
        Stroke(start: Vector(-0.13, -0.42), end: Vector(-0.13, -0.2), halfWidth: 0.05),
        Stroke(start: Vector(0.13, -0.42), end: Vector(0.13, -0.2), halfWidth: 0.05),
        Stroke(start: Vector(0, 0.2), end: Vector(0, 0.42), halfWidth: 0.05),
      ]
    }
  }

  private static func coverageOfRing(_ x: Float, _ y: Float, side: Float) -> Float {
    let radius: Float = 0.4
    let halfWidth = max(0.5, side * 0.05)
    return coverage(inside: halfWidth - abs(length(x, y) - radius) * side)
  }

  /// The body is a cup: flat at its top, with straight sides, and round below.
  private static func coverageOfPlugBody(_ x: Float, _ y: Float, side: Float) -> Float {
    let top: Float = -0.22
    let radius: Float = 0.29
    let centerY: Float = -0.04
    let depth = min(radius - length(x, max(0, y - centerY)), y - top)
    return coverage(inside: depth * side)
  }
}

/// A straight line with round ends. It is measured from a square's centre, in shares of its side.
struct Stroke {
  /// The least that half of a stroke's width may be, in pixels.
  private static let smallestHalfWidth: Float = 0.8

  let start: Vector
  let end: Vector
  let halfWidth: Float

  static func tick(halfWidth: Float) -> [Stroke] {
    [
      Stroke(start: Vector(-0.23, 0.02), end: Vector(-0.07, 0.18), halfWidth: halfWidth),
      Stroke(start: Vector(-0.07, 0.18), end: Vector(0.23, -0.17), halfWidth: halfWidth),
    ]
  }

  static func cross(halfWidth: Float) -> [Stroke] {
    [
      Stroke(start: Vector(-0.18, -0.18), end: Vector(0.18, 0.18), halfWidth: halfWidth),
      Stroke(start: Vector(-0.18, 0.18), end: Vector(0.18, -0.18), halfWidth: halfWidth),
    ]
  }

  /// Returns the first `share` of this stroke, which must be more than 0.
  func beginning(_ share: Float) -> Stroke {
    let tip = Vector(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)
    return Stroke(start: start, end: tip, halfWidth: halfWidth)
  }

  /// Returns how much of a pixel the stroke covers, in a square of `side` pixels.
  func coverage(_ x: Float, _ y: Float, side: Float) -> Float {
    let halfWidthInPixels = max(Stroke.smallestHalfWidth, side * halfWidth)
    return Graphics.coverage(
      inside: halfWidthInPixels - distance(x, y, toLineFrom: start, to: end) * side)
  }
}
