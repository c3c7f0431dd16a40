/// How far a picture is turned clockwise. The raw value is in degrees.
package enum Rotation: Int, Sendable {
  case none = 0
  case right = 90
  case half = 180
  case left = 270

  package var quarters: Int { rawValue / Rotation.right.rawValue }

  /// The rotation that undoes this one.
  package var reversed: Rotation { self == .right ? .left : self == .left ? .right : self }

  /// Returns the size that a picture has once it is turned.
  package func rotate(_ size: Size) -> Size {
    switch self {
    case .none, .half: size
    case .right, .left: Size(size.height, size.width)
    }
  }

  /// Returns where the part `rect` of a picture of `size` lies once the picture is turned.
  package func rotate(_ rect: Rect, within size: Size) -> Rect {
    switch self {
    case .none: rect
    case .right: Rect(rotate(rect.size), x: size.height - rect.bottom, y: rect.x)
    case .half: Rect(rect.size, x: size.width - rect.right, y: size.height - rect.bottom)
    case .left: Rect(rotate(rect.size), x: rect.y, y: size.width - rect.right)
    }
  }
}
