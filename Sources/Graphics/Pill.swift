import System

/// A rounded rectangle whose top and bottom lie on pixel edges, and whose ends may lie anywhere.
///
/// Only the two ends need a coverage for each pixel. The `middle` is a plain rectangle.
///
/// For example, a pill from x = 2.25 to 20, in the rows 0..<10 and with a radius of 5, is round
/// about (7.25, 5) and (15, 5):
///
///     column  2     8      15   20
///             (     |      |    )
///               end  middle  end
///
/// The pixel whose centre is (2.5, 4.5) lies 4.78 from (7.25, 5). Its `depth` is therefore
/// 5 - 4.78 = 0.22, and its `coverage` is 0.72.
package struct Pill {
  package let left: Double
  package let right: Double
  private let rows: Rect
  private let radius: Float
  private let centerX: Float
  private let centerY: Float
  /// How far the centres of the corners lie above and below `centerY`.
  private let cornerOffsetY: Float
  /// The x of the centres of the left corners.
  private let leftCornerX: Float
  /// The x of the centres of the right corners.
  private let rightCornerX: Float
  /// A pill that is less than a pixel wide fades, instead of staying half a pixel thick.
  private let opacity: Float

  /// Makes a pill as high as `rows`. A pill that is too short for its corners shrinks to a bead.
  package init(from left: Double, to right: Double, rows: Rect, radius: Double) {
    self.left = left
    self.right = max(left, right)
    self.rows = rows
    let halfWidth = Float(self.right - left) / 2
    let halfHeight = Float(rows.height) / 2
    let fullRadius = min(Float(max(0, radius)), halfHeight)
    self.radius = min(fullRadius, halfWidth)
    centerX = Float(left) + halfWidth
    centerY = Float(rows.y) + halfHeight
    cornerOffsetY = halfHeight - fullRadius
    leftCornerX = Float(left) + self.radius
    rightCornerX = Float(self.right) - self.radius
    opacity = min(1, 2 * halfWidth)
  }

  package init(_ rect: Rect, radius: Double) {
    self.init(from: Double(rect.x), to: Double(rect.right), rows: rect, radius: radius)
  }

  /// The smallest rectangle of whole pixels around the pill.
  package var bounds: Rect {
    Rect(left: Int(floorOf: left), top: rows.y, right: Int(ceilingOf: right), bottom: rows.bottom)
  }

  /// The columns between the two ends, which the pill covers completely.
  package var middle: Rect {
    bounds.columns(Int(ceilingOf: left + Double(radius)), Int(floorOf: right - Double(radius)))
  }

  /// Returns how many pixels a point lies inside the outline. The depth is negative outside.
  @inline(__always)
  package func depth(_ x: Float, _ y: Float) -> Float {
    // Only the nearer end is measured from, so that moving one end cannot change the other one's
    // pixels through rounding.
    let pastCornerX = x < centerX ? leftCornerX - x : x - rightCornerX
    let pastCornerY = abs(y - centerY) - cornerOffsetY
    if pastCornerX > 0 && pastCornerY > 0 {
      return radius - length(pastCornerX, pastCornerY)
    }
    return radius - max(pastCornerX, pastCornerY)
  }

  /// Returns the share, 0...1, that the pill covers of the pixel whose centre is (`x`, `y`).
  @inline(__always)
  package func coverage(_ x: Float, _ y: Float) -> Float {
    Graphics.coverage(inside: depth(x, y)) * opacity
  }

  /// Calls `body` with each part of `bounds` that lies outside `middle`.
  @inline(__always)
  package func forEachEnd(_ body: (Rect) -> Void) {
    let bounds = bounds
    let middle = middle
    if middle.isEmpty {
      body(bounds)
    } else {
      body(bounds.columns(bounds.x, middle.x))
      body(bounds.columns(middle.right, bounds.right))
    }
  }
}

extension Canvas {
  @_optimize(speed)
  package func fill(_ paint: Paint, _ pill: Pill) {
    guard pill.bounds.intersects(clip) else { return }
    fill(paint, in: pill.middle)
    pill.forEachEnd { end in
      guard end.intersects(clip) else { return }
      fillMirrored(paint, in: end) { x, y in pill.coverage(x, y) }
    }
  }
}

extension Damage {
  /// Adds what differs between two pills in the same rows, where nil stands for no pill.
  ///
  /// If their middles overlap, only the columns that an end has moved across are added.
  package mutating func add(changeFrom old: Pill?, to new: Pill?) {
    guard let old, let new, old.middle.intersects(new.middle) else {
      if old?.left != new?.left || old?.right != new?.right {
        add(old?.bounds ?? .empty)
        add(new?.bounds ?? .empty)
      }
      return
    }
    let both = old.bounds.union(new.bounds)
    let unchanged = old.middle.intersection(new.middle)
    if old.left != new.left {
      add(both.columns(both.x, unchanged.x))
    }
    if old.right != new.right {
      add(both.columns(unchanged.right, both.right))
    }
  }
}
