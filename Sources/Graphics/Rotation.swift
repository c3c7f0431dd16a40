/// Quarter turns, clockwise.
package enum Rotation: Int, Sendable {
  case none = 0
  case right = 90
  case half = 180
  case left = 270

  package func rotate(_ size: Size) -> Size {
    self == .right || self == .left ? Size(size.height, size.width) : size
  }

  /// Where a part of a picture of `size` is once the picture is turned.
  package func rotate(_ rect: Rect, within size: Size) -> Rect {
    switch self {
    case .none: rect
    case .right: Rect(rotate(rect.size), x: size.height - rect.bottom, y: rect.x)
    case .half: Rect(rect.size, x: size.width - rect.right, y: size.height - rect.bottom)
    case .left: Rect(rotate(rect.size), x: rect.y, y: size.width - rect.right)
    }
  }
}
