import Graphics

/// A straight line of a mark. Its ends are measured from the mark's centre, in shares of its side.
private struct Stroke {
  /// Half of a stroke's width, as a share of the mark's side.
  static let halfWidthAlone: Float = 0.04
  static let halfWidthOnDisc: Float = 0.06
  /// The least that half of a stroke's width may be, in pixels.
  static let smallestHalfWidth: Float = 0.8

  let start: Vector
  let end: Vector

  static var tick: [Stroke] {
    [
      Stroke(start: Vector(-0.23, 0.02), end: Vector(-0.07, 0.18)),
      Stroke(start: Vector(-0.07, 0.18), end: Vector(0.23, -0.17)),
    ]
  }

  static var cross: [Stroke] {
    [
      Stroke(start: Vector(-0.18, -0.18), end: Vector(0.18, 0.18)),
      Stroke(start: Vector(-0.18, 0.18), end: Vector(0.18, -0.18)),
    ]
  }
}

extension Mask {
  /// Makes a tick or a cross in the square `frame`, so that the outcome is not told by colour
  /// alone. With `onDisc` the mark is cut out of a disc, and without it the mark stands alone.
  init(markIn frame: Rect, succeeded: Bool, onDisc: Bool) {
    let strokes = succeeded ? Stroke.tick : Stroke.cross
    let side = Float(frame.width)
    let halfWidthShare = onDisc ? Stroke.halfWidthOnDisc : Stroke.halfWidthAlone
    let halfWidth = max(Stroke.smallestHalfWidth, side * halfWidthShare)

    self.init(frame) { screenX, screenY in
      let x = (screenX - Float(frame.x)) / side - 0.5
      let y = (screenY - Float(frame.y)) / side - 0.5
      let distanceToMark = strokes.reduce(1) { nearest, stroke in
        min(nearest, distance(x, y, toLineFrom: stroke.start, to: stroke.end))
      }
      let mark = coverage(inside: halfWidth - distanceToMark * side)
      guard onDisc else { return mark }
      let disc = coverage(inside: (0.5 - length(x, y)) * side)
      return disc * (1 - mark)
    }
  }
}
