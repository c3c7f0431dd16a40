/// The parts of a picture that have changed, as a few rectangles that are held without allocating.
///
/// The rectangles may cover more than has changed, but never less.
package struct Damage {
  /// The largest number of rectangles.
  package static let capacity = 16
  /// Painting one more rectangle costs about as much as painting this many more pixels.
  private static let costOfRectangle = 200

  /// No screen reaches beyond this, and each of its numbers fits into 16 bits.
  private static let reach = Rect(Size(Int(Int16.max), Int(Int16.max)))

  /// Each rectangle's x, y, width and height. They are packed, because each frame copies damage often.
  private var rects = InlineArray<16, SIMD4<Int16>>(repeating: .zero)
  package private(set) var count = 0

  package init() {}

  package init(_ rect: Rect) {
    add(rect)
  }

  package private(set) subscript(index: Int) -> Rect {
    @_optimize(speed) get {
      let rect = rects.span[index]
      return Rect(x: Int(rect.x), y: Int(rect.y), width: Int(rect.z), height: Int(rect.w))
    }
    set {
      rects[index] = SIMD4(
        Int16(newValue.x), Int16(newValue.y), Int16(newValue.width), Int16(newValue.height))
    }
  }

  package var isEmpty: Bool { count == 0 }

  /// The number of pixels to paint. A pixel that lies in two rectangles counts twice.
  package var area: Int {
    @_optimize(speed) get { (0..<count).reduce(0) { $0 + self[$1].area } }
  }

  /// The smallest rectangle around all of the damage.
  package var bounds: Rect {
    (0..<count).reduce(.empty) { $0.union(self[$1]) }
  }

  /// Adds a rectangle, and merges it with another one where that is cheaper to paint.
  ///
  /// The waste of a merge is the area of the box around both rectangles, less their own areas. The
  /// merge with the least waste is made if the waste is at most `costOfRectangle`, or if there is
  /// no room for another rectangle.
  ///
  /// For example, take three squares of 10x10 in a row, at x = 0, 20 and 100. The box around the
  /// first two is 30x10 and wastes 300 - 100 - 100 = 100 pixels, so they are merged. Taking in the
  /// third would waste 1100 - 300 - 100 = 700 pixels, so the third stays a rectangle of its own.
  package mutating func add(_ changed: Rect) {
    let rect = changed.intersection(Damage.reach)
    guard !rect.isEmpty else { return }
    var nearest = 0
    var leastWaste = Int.max
    for index in 0..<count {
      let other = self[index]
      let waste = other.union(rect).area - other.area - rect.area
      if waste < leastWaste {
        nearest = index
        leastWaste = waste
      }
    }

    if leastWaste <= Damage.costOfRectangle || count == Damage.capacity {
      // The merged rectangle is added afresh, because it may be worth merging with a further one.
      let merged = self[nearest].union(rect)
      count -= 1
      rects[nearest] = rects[count]
      add(merged)
    } else {
      self[count] = rect
      count += 1
    }
  }

  @_optimize(speed)
  package mutating func add(_ other: Damage) {
    for index in 0..<other.count {
      add(other[index])
    }
  }

  /// Returns the damage that the transformed rectangles add up to.
  package func map(_ transform: (Rect) -> Rect) -> Damage {
    var result = Damage()
    for index in 0..<count {
      result.add(transform(self[index]))
    }
    return result
  }
}
