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

/// A rounded rectangle whose top and bottom lie on pixel edges, and whose ends lie anywhere.
package struct Pill {
  package let left: Double
  package let right: Double
  private let rows: Rect
  private let radius: Float
  private let centerX: Float, centerY: Float, reachY: Float

  /// As high as `rows`. One that is too short for its corners shrinks to a bead.
  package init(from left: Double, to right: Double, rows: Rect, radius: Double) {
    (self.left, self.right, self.rows) = (left, max(left, right), rows)
    let (halfWidth, halfHeight) = (Float(self.right - left) / 2, Float(rows.height) / 2)
    let wanted = min(Float(max(0, radius)), halfHeight)
    self.radius = min(wanted, halfWidth)
    (centerX, centerY) = (Float(left) + halfWidth, Float(rows.y) + halfHeight)
    reachY = halfHeight - wanted
  }

  package init(_ rect: Rect, radius: Double) {
    self.init(from: Double(rect.x), to: Double(rect.right), rows: rect, radius: radius)
  }

  package var bounds: Rect {
    Rect(left: Int(floorOf: left), top: rows.y, right: Int(ceilingOf: right), bottom: rows.bottom)
  }

  /// The columns between the two ends, which are covered whole.
  package var middle: Rect {
    bounds.columns(Int(ceilingOf: left + Double(radius)), Int(floorOf: right - Double(radius)))
  }

  /// How far a point lies inside the outline.
  @inline(__always)
  package func depth(_ x: Float, _ y: Float) -> Float {
    // From the nearer end alone, so that moving one end cannot change the other by rounding.
    let dx = x < centerX ? Float(left) + radius - x : x - (Float(right) - radius)
    let dy = abs(y - centerY) - reachY
    return radius - (dx > 0 && dy > 0 ? length(dx, dy) : max(dx, dy))
  }

  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    // Less than a pixel wide, it fades instead of staying half a pixel thick.
    Graphics.coverage(inside: depth(x, y)) * min(1, Float(right - left))
  }

  /// Calls `body` with the parts outside `middle`.
  @inline(__always)
  package func forEachEnd(_ body: (Rect) -> Void) {
    let (all, middle) = (bounds, middle)
    guard !middle.isEmpty else { return body(all) }
    body(all.columns(all.x, middle.x))
    body(all.columns(middle.right, all.right))
  }
}

extension Canvas {
  package func fill(_ paint: Paint, _ pill: Pill) {
    guard pill.bounds.intersects(clip) else { return }
    fill(paint, in: pill.middle)
    pill.forEachEnd { end in fill(paint, in: end) { x, y in pill.coverage(x, y) } }
  }
}

extension Damage {
  /// Adds what differs between two pills of one height: where their ends were and are.
  package mutating func add(changeFrom old: Pill?, to new: Pill?) {
    guard let old, let new, old.middle.intersects(new.middle) else {
      if old?.left != new?.left || old?.right != new?.right {
        add(old?.bounds ?? .empty)
        add(new?.bounds ?? .empty)
      }
      return
    }
    let (all, shared) = (old.bounds.union(new.bounds), old.middle.intersection(new.middle))
    if old.left != new.left { add(all.columns(all.x, shared.x)) }
    if old.right != new.right { add(all.columns(shared.right, all.right)) }
  }
}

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
    (self.start, self.end, sweep) = (direction(turns: start), direction(turns: end), end - start)
  }

  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    guard sweep > 0, sweep < 1 else { return sweep > 0 ? 1 : 0 }
    let (pastStart, beforeEnd) = (start.x * y - start.y * x, end.y * x - end.x * y)
    // Each edge is a ray, not a line, so that it changes no pixel on the far side.
    let isAtStart = abs(pastStart) < 0.5 && start.x * x + start.y * y > 0
    let isAtEnd = abs(beforeEnd) < 0.5 && end.x * x + end.y * y > 0
    if isAtStart && isAtEnd { return max(0, min(1, pastStart + beforeEnd + (sweep < 0.5 ? 0 : 1))) }
    if isAtStart || isAtEnd { return 0.5 + (isAtStart ? pastStart : beforeEnd) }
    let isInside = sweep < 0.5 ? pastStart > 0 && beforeEnd > 0 : pastStart > 0 || beforeEnd > 0
    return isInside ? 1 : 0
  }
}

/// How far a point is from the line between two others.
package func distance(
  _ x: Float, _ y: Float, toLineFrom from: (x: Float, y: Float), to: (x: Float, y: Float)
) -> Float {
  let (dx, dy, px, py) = (to.x - from.x, to.y - from.y, x - from.x, y - from.y)
  let along = max(0, min(1, (px * dx + py * dy) / (dx * dx + dy * dy)))
  return length(px - dx * along, py - dy * along)
}
