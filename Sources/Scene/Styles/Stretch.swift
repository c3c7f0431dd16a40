import Graphics

/// A part of the bar, measured in shares of its length. On a round bar it may run on past 1.
struct Stretch: Equatable {
  var start: Double
  var end: Double

  var hasLength: Bool { end > start }
}

extension Rect {
  /// Returns a pill that covers a stretch of this rectangle's width, and all of its height.
  func pill(_ stretch: Stretch, radius: Double) -> Pill {
    let left = Double(x) + Double(width) * stretch.start
    let right = Double(x) + Double(width) * stretch.end
    return Pill(from: left, to: right, rows: self, radius: radius)
  }
}
