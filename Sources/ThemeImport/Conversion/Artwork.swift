import Graphics

/// The pixels that catch the eye, in the columns in which vitrine writes. A faint glow and the soft shapes
/// of a wallpaper are not among them.
struct Artwork {
  private static let columnShare = 0.6
  /// An edge is sharp, or at least clear, if a channel changes by so much over two pixels.
  private static let sharpEdge = 60
  private static let clearEdge = 20
  /// A row counts from two sharp edges on, or from this many clear ones.
  private static let leastClearEdges = 8
  /// A title, a bar and a message need this share of the screen's height.
  private static let textShare = 0.18

  private let screen: Rect
  private let columns: Rect
  /// Each row's part of the artwork, which is empty for most.
  private var rows: [Rect]

  init(on size: Size) {
    screen = Rect(size)
    columns = screen.centering(Size(Int(Double(size.width) * Artwork.columnShare), size.height))
    rows = [Rect](repeating: .empty, count: size.height)
  }

  /// Looks at the part `area` of the screen. On a plain `ground`, the inside of a shape counts too.
  @_optimize(speed)
  mutating func add(_ image: Image, showing area: Rect, ground: Image?) {
    let part = area.intersection(columns)
    guard !part.isEmpty else { return }
    for y in part.y..<part.bottom {
      let row = image.pixels(row: y - area.y)
      let above = image.pixels(row: max(0, y - area.y - 2))
      var found = Rect.empty
      var weight = 0
      for x in part.x..<part.right {
        let pixel = row[x - area.x]
        var contrast = max(
          difference(pixel, row[max(0, x - area.x - 2)]), difference(pixel, above[x - area.x]))
        if let ground { contrast = max(contrast, difference(pixel, ground.pixels(row: y)[0]) / 2) }
        guard contrast >= Artwork.clearEdge else { continue }
        weight += contrast >= Artwork.sharpEdge ? Artwork.leastClearEdges / 2 : 1
        found = Rect(left: found.isEmpty ? x : found.x, top: y, right: x + 1, bottom: y + 1)
      }
      if weight >= Artwork.leastClearEdges { rows[y] = rows[y].union(found) }
    }
  }

  var box: Rect { rows.reduce(.empty) { $0.union($1) } }

  /// Where there is no room for text below all the artwork, this is the lowest gap in it that has.
  var gap: Rect? {
    let needed = Int(Double(screen.height) * Artwork.textShare)
    let taken = rows.indices.filter { !rows[$0].isEmpty }
    guard screen.height - box.bottom < needed else { return nil }
    return zip(taken, taken.dropFirst()).reversed().first { $1 - $0 > needed }.map {
      columns.rows($0 + 1, $1)
    }
  }

  /// The part of the screen in which vitrine's words will most likely stand.
  var placeOfText: Rect {
    let needed = Int(Double(screen.height) * Artwork.textShare)
    let top = min(max(box.bottom, screen.centerY), screen.height - needed)
    return gap ?? columns.rows(top, top + max(1, needed))
  }
}

/// The largest difference between the channels of two pixels.
@inline(__always)
func difference(_ first: UInt32, _ second: UInt32) -> Int {
  guard first != second else { return 0 }
  func channel(_ shift: UInt32) -> Int {
    abs(Int(first >> shift & 0xFF) - Int(second >> shift & 0xFF))
  }
  return max(channel(0), channel(8), channel(16))
}

extension Image {
  /// Returns a rectangle around the pixels that differ visibly from those of an image of the same size.
  @_optimize(speed)
  func visibleDifferences(from other: Image) -> Rect {
    let unseen = 2
    var found = Rect.empty
    for y in 0..<size.height {
      let ours = pixels(row: y)
      let theirs = other.pixels(row: y)
      var left = 0
      var right = size.width
      while left < right && difference(ours[left], theirs[left]) <= unseen { left += 1 }
      while left < right && difference(ours[right - 1], theirs[right - 1]) <= unseen { right -= 1 }
      found = found.union(Rect(left: left, top: y, right: right, bottom: y + 1))
    }
    return found
  }

  /// The mean of the pixels in `rect` as 0xRRGGBB, or nil if they are all but transparent.
  func meanColor(in rect: Rect) -> UInt32? {
    var sums = SIMD4<Double>()
    for y in rect.y..<rect.bottom {
      for pixel in UnsafeBufferPointer(start: pixels(row: y) + rect.x, count: rect.width) {
        sums += SIMD4<Double>(SIMD4(pixel, pixel >> 8, pixel >> 16, pixel >> 24) & 0xFF)
      }
    }
    guard sums.w >= 255 else { return nil }
    let levels = SIMD4<UInt32>(
      (sums * 255 / sums.w + 0.5).clamped(lowerBound: .zero, upperBound: .one * 255))
    return levels.z << 16 | levels.y << 8 | levels.x
  }
}
