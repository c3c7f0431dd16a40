/// The parts of a picture that changed: a few rectangles, held without allocating. They may
/// cover more than changed, never less.
package struct Damage {
  package static let capacity = 16
  /// Painting a rectangle costs about as much as painting this many pixels more.
  private static let overhead = 200

  private var rects = InlineArray<16, Rect>(repeating: .empty)
  package private(set) var count = 0

  package init() {}
  package init(_ rect: Rect) { add(rect) }

  package subscript(index: Int) -> Rect { rects[index] }
  package var isEmpty: Bool { count == 0 }
  package var area: Int { (0..<count).reduce(0) { $0 + rects[$1].area } }
  package var bounds: Rect { (0..<count).reduce(.empty) { $0.union(rects[$1]) } }

  package mutating func add(_ rect: Rect) {
    guard !rect.isEmpty else { return }
    var nearest = 0
    var leastWaste = Int.max
    for index in 0..<count {
      let waste = rects[index].union(rect).area - rects[index].area - rect.area
      if waste < leastWaste {
        nearest = index
        leastWaste = waste
      }
    }
    if leastWaste <= Damage.overhead || count == Damage.capacity {
      let merged = rects[nearest].union(rect)
      count -= 1
      rects[nearest] = rects[count]
      add(merged)
    } else {
      rects[count] = rect
      count += 1
    }
  }

  package mutating func add(_ other: Damage) { for index in 0..<other.count { add(other[index]) } }

  package func map(_ transform: (Rect) -> Rect) -> Damage {
    var result = Damage()
    for index in 0..<count { result.add(transform(rects[index])) }
    return result
  }
}
