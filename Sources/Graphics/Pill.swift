/// A rounded rectangle whose top and bottom lie on pixel edges, and whose ends lie anywhere.
package struct Pill {
  package let left: Double
  package let right: Double
  private let rows: Rect
  private let radius: Float
  private let centerX: Float
  private let centerY: Float
  private let reachY: Float
  /// The centres of its corners.
  private let innerLeft: Float
  private let innerRight: Float
  /// Less than a pixel wide, it fades instead of staying half a pixel thick.
  private let opacity: Float

  /// As high as `rows`. One that is too short for its corners shrinks to a bead.
  package init(from left: Double, to right: Double, rows: Rect, radius: Double) {
    self.left = left
    self.right = max(left, right)
    self.rows = rows
    let halfWidth = Float(self.right - left) / 2
    let halfHeight = Float(rows.height) / 2
    let wanted = min(Float(max(0, radius)), halfHeight)
    self.radius = min(wanted, halfWidth)
    centerX = Float(left) + halfWidth
    centerY = Float(rows.y) + halfHeight
    reachY = halfHeight - wanted
    innerLeft = Float(left) + self.radius
    innerRight = Float(self.right) - self.radius
    opacity = min(1, 2 * halfWidth)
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
    let dx = x < centerX ? innerLeft - x : x - innerRight
    let dy = abs(y - centerY) - reachY
    return radius - (dx > 0 && dy > 0 ? length(dx, dy) : max(dx, dy))
  }

  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    Graphics.coverage(inside: depth(x, y)) * opacity
  }

  /// Calls `body` with the parts outside `middle`.
  @inline(__always)
  package func forEachEnd(_ body: (Rect) -> Void) {
    let all = bounds
    let middle = middle
    guard !middle.isEmpty else { return body(all) }
    body(all.columns(all.x, middle.x))
    body(all.columns(middle.right, all.right))
  }
}

extension Canvas {
  @_optimize(speed)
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
    let all = old.bounds.union(new.bounds)
    let shared = old.middle.intersection(new.middle)
    if old.left != new.left { add(all.columns(all.x, shared.x)) }
    if old.right != new.right { add(all.columns(shared.right, all.right)) }
  }
}
