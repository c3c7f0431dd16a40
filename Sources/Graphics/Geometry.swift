package struct Size: Equatable, Sendable {
  package var width: Int
  package var height: Int

  package init(_ width: Int, _ height: Int) {
    self.width = width
    self.height = height
  }

  package var text: String { "\(width)x\(height)" }

  /// This shape at `factor` times the size, and at least one pixel.
  package func scaled(by factor: Double) -> Size {
    Size(
      max(1, Int(nearest: Double(width) * factor)), max(1, Int(nearest: Double(height) * factor)))
  }

  /// The factor that makes this just fit into `box`.
  package func scale(toFit box: Size) -> Double {
    min(Double(box.width) / Double(width), Double(box.height) / Double(height))
  }
}

/// Whole pixels, y downward. `right` and `bottom` are just outside.
package struct Rect: Equatable, Sendable {
  package var x: Int
  package var y: Int
  package var width: Int
  package var height: Int

  package static let empty = Rect(Size(0, 0))

  package init(x: Int, y: Int, width: Int, height: Int) {
    self.x = x
    self.y = y
    self.width = max(0, width)
    self.height = max(0, height)
  }

  package init(_ size: Size, x: Int = 0, y: Int = 0) {
    self.init(x: x, y: y, width: size.width, height: size.height)
  }

  package init(left: Int, top: Int, right: Int, bottom: Int) {
    self.init(x: left, y: top, width: right - left, height: bottom - top)
  }

  package var right: Int { x + width }
  package var bottom: Int { y + height }
  package var size: Size { Size(width, height) }
  package var area: Int { width * height }
  package var isEmpty: Bool { width == 0 || height == 0 }

  package func intersection(_ other: Rect) -> Rect {
    Rect(
      left: max(x, other.x), top: max(y, other.y), right: min(right, other.right),
      bottom: min(bottom, other.bottom))
  }

  package func intersects(_ other: Rect) -> Bool { !intersection(other).isEmpty }
  package func contains(_ other: Rect) -> Bool { other.isEmpty || intersection(other) == other }

  package func union(_ other: Rect) -> Rect {
    if isEmpty || other.isEmpty { return isEmpty ? other : self }
    return Rect(
      left: min(x, other.x), top: min(y, other.y), right: max(right, other.right),
      bottom: max(bottom, other.bottom))
  }

  package func inset(x sides: Int, y ends: Int) -> Rect {
    Rect(left: x + sides, top: y + ends, right: right - sides, bottom: bottom - ends)
  }

  package func moved(x right: Int, y down: Int) -> Rect { Rect(size, x: x + right, y: y + down) }

  /// The full height of this, between two columns.
  package func columns(_ left: Int, _ right: Int) -> Rect {
    Rect(left: max(x, left), top: y, right: min(self.right, right), bottom: bottom)
  }

  package func centering(_ size: Size) -> Rect {
    Rect(size, x: x + (width - size.width) / 2, y: y + (height - size.height) / 2)
  }

  /// Calls `body` with pieces of at most `size` that together make up this.
  func forEachTile(of size: Size, _ body: (Rect) -> Void) {
    for top in stride(from: y, to: bottom, by: size.height) {
      for left in stride(from: x, to: right, by: size.width) {
        body(Rect(size, x: left, y: top).intersection(self))
      }
    }
  }
}

// Conversions that cannot trap, whatever a setting or a font makes of a number.
extension Int {
  package init(floorOf value: Double) {
    let bounded = value > -1e9 ? Swift.min(value, 1e9) : -1e9
    let truncated = Int(bounded)
    self = Double(truncated) > bounded ? truncated - 1 : truncated
  }

  package init(ceilingOf value: Double) { self = -Int(floorOf: -value) }
  package init(nearest value: Double) { self.init(floorOf: value + 0.5) }
}
