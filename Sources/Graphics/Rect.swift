/// A rectangle of whole pixels, with y pointing down.
package struct Rect: Equatable, Sendable {
  package var x: Int
  package var y: Int
  package var width: Int
  package var height: Int

  package static let empty = Rect(Size(0, 0))

  /// Makes a rectangle. A negative width or height becomes 0.
  package init(x: Int, y: Int, width: Int, height: Int) {
    self.x = x
    self.y = y
    self.width = max(0, width)
    self.height = max(0, height)
  }

  package init(_ size: Size, x: Int = 0, y: Int = 0) {
    self.init(x: x, y: y, width: size.width, height: size.height)
  }

  package init(_ size: Size, centerX: Int, centerY: Int) {
    self.init(size, x: centerX - size.width / 2, y: centerY - size.height / 2)
  }

  package init(left: Int, top: Int, right: Int, bottom: Int) {
    self.init(x: left, y: top, width: right - left, height: bottom - top)
  }

  /// The first column past the rectangle.
  package var right: Int { x + width }
  /// The first row below the rectangle.
  package var bottom: Int { y + height }
  package var centerX: Int { x + width / 2 }
  package var centerY: Int { y + height / 2 }
  package var size: Size { Size(width, height) }
  package var area: Int { width * height }
  package var isEmpty: Bool { width == 0 || height == 0 }

  @_optimize(speed)
  package func intersection(_ other: Rect) -> Rect {
    Rect(
      left: max(x, other.x), top: max(y, other.y),
      right: min(right, other.right), bottom: min(bottom, other.bottom))
  }

  @inline(__always)
  package func intersects(_ other: Rect) -> Bool {
    y < other.bottom && other.y < bottom && x < other.right && other.x < right && !isEmpty
      && !other.isEmpty
  }

  package func contains(_ other: Rect) -> Bool {
    other.isEmpty || intersection(other) == other
  }

  /// Returns the smallest rectangle around both. An empty rectangle adds nothing, wherever it is.
  package func union(_ other: Rect) -> Rect {
    if isEmpty { return other }
    if other.isEmpty { return self }
    return Rect(
      left: min(x, other.x), top: min(y, other.y),
      right: max(right, other.right), bottom: max(bottom, other.bottom))
  }

  /// Returns this rectangle with each of its four edges moved inward.
  package func inset(x columns: Int, y rows: Int) -> Rect {
    Rect(left: x + columns, top: y + rows, right: right - columns, bottom: bottom - rows)
  }

  package func moved(x rightward: Int, y downward: Int) -> Rect {
    Rect(size, x: x + rightward, y: y + downward)
  }

  /// Returns the part of this rectangle that lies in the columns `left..<right`.
  package func columns(_ left: Int, _ right: Int) -> Rect {
    Rect(left: max(x, left), top: y, right: min(self.right, right), bottom: bottom)
  }

  /// Returns the part of this rectangle that lies in the rows `top..<bottom`.
  package func rows(_ top: Int, _ bottom: Int) -> Rect {
    Rect(left: x, top: max(y, top), right: right, bottom: min(self.bottom, bottom))
  }

  /// Returns this rectangle, moved as little as is needed to lie inside `limits`. If it is too
  /// large for that, its top left corner lies inside.
  package func kept(inside limits: Rect) -> Rect {
    Rect(
      size, x: max(limits.x, min(x, limits.right - width)),
      y: max(limits.y, min(y, limits.bottom - height)))
  }

  /// Returns this rectangle as a mirror across `whole` shows it.
  package func mirrored(in whole: Rect) -> Rect {
    Rect(size, x: whole.x + whole.right - right, y: y)
  }

  /// Returns a rectangle of `size` that has the same centre as this one.
  package func centering(_ size: Size) -> Rect {
    Rect(size, x: x + (width - size.width) / 2, y: y + (height - size.height) / 2)
  }

  /// Calls `body` with tiles of at most `size` that together make up this rectangle.
  func forEachTile(of size: Size, _ body: (Rect) -> Void) {
    for top in stride(from: y, to: bottom, by: size.height) {
      for left in stride(from: x, to: right, by: size.width) {
        body(Rect(size, x: left, y: top).intersection(self))
      }
    }
  }
}
