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
  /// The verdict on a checklist with rows that were skipped or never ran.
  case dashInRing
  /// The "i" of a notice.
  case info
  // These are the signs of a prompt and of its keys.
  case lock
  case left
  case right
  case up
  case down
  case boldTick
  case keyboard
  case enter
  case backspace
  case shift
  case space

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
      if self == .lock { inked = max(inked, Mark.coverageOfLock(x, y, side: side)) }
      if self == .ring {
        inked = Mark.coverageOfRing(x, y, side: side, radius: 0.4, halfWidth: 0.05)
      }
      if self == .dashInRing {
        inked = max(inked, Mark.coverageOfRing(x, y, side: side, radius: 0.46, halfWidth: 0.04))
      }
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
    case .ring, .lock: []
    case .left: Stroke.path([0.12, -0.25, -0.12, 0, 0.12, 0.25])
    case .right: Stroke.path([-0.12, -0.25, 0.12, 0, -0.12, 0.25])
    case .enter: Stroke.path([-0.38, 0, 0.38, 0, 0.1, -0.28]) + Stroke.path([0.38, 0, 0.1, 0.28])
    case .backspace:
      Stroke.path([-0.44, 0, -0.18, -0.28, 0.44, -0.28, 0.44, 0.28, -0.18, 0.28, -0.44, 0])
        + Stroke.path([0, -0.1, 0.2, 0.1]) + Stroke.path([0, 0.1, 0.2, -0.1])
    case .shift:
      Stroke.path([
        0, -0.36, 0.36, 0.04, 0.15, 0.04, 0.15, 0.34, -0.15, 0.34, -0.15, 0.04, -0.36, 0.04, 0,
        -0.36,
      ])
    case .space: Stroke.path([-0.44, 0.05, -0.44, 0.22, 0.44, 0.22, 0.44, 0.05])
    case .up: Stroke.path([-0.25, 0.12, 0, -0.12, 0.25, 0.12])
    case .down: Stroke.path([-0.25, -0.12, 0, 0.12, 0.25, -0.12])
    case .boldTick: Stroke.tick(halfWidth: 0.07)
    case .keyboard:
      Stroke.path([-0.45, -0.28, 0.45, -0.28, 0.45, 0.28, -0.45, 0.28, -0.45, -0.28])
        + Stroke.path([-0.2, 0.1, 0.2, 0.1])
        + [-0.22, 0, 0.22].flatMap { Stroke.path([$0, -0.1, $0 + 0.001, -0.1]) }
    case .info:
      [
        Stroke(start: Vector(0, -0.2), end: Vector(0, -0.195), halfWidth: 0.06),
        Stroke(start: Vector(0, -0.02), end: Vector(0, 0.21), halfWidth: 0.052),
      ]
    case .dash, .dashInRing:
      [Stroke(start: Vector(-0.25, 0), end: Vector(0.25, 0), halfWidth: 0.05)]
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

  private static func coverageOfRing(
    _ x: Float, _ y: Float, side: Float, radius: Float, halfWidth: Float
  ) -> Float {
    coverage(inside: max(0.5, side * halfWidth) - abs(length(x, y) - radius) * side)
  }

  /// The lock is a box with half a ring on top.
  private static func coverageOfLock(_ x: Float, _ y: Float, side: Float) -> Float {
    let boxDepth = min(0.32 - abs(x), 0.25 - abs(y - 0.17))
    let ringDepth = y < 0 ? 0.055 - abs(length(x, min(0, y + 0.2)) - 0.18) : -1
    return coverage(inside: max(boxDepth, ringDepth) * side)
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

  /// Joins the points whose x and y follow each other in `coordinates`.
  static func path(_ coordinates: [Float]) -> [Stroke] {
    let points = stride(from: 0, to: coordinates.count, by: 2).map {
      Vector(coordinates[$0], coordinates[$0 + 1])
    }
    return zip(points, points.dropFirst()).map { Stroke(start: $0, end: $1, halfWidth: 0.045) }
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
