import Graphics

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

  /// The sum of each pixel's difference from that of an image of the same size.
  @_optimize(speed)
  func totalDifference(from other: Image) -> Int64 {
    var sum: Int64 = 0
    for y in 0..<size.height {
      let ours = pixels(row: y)
      let theirs = other.pixels(row: y)
      for x in 0..<size.width { sum += Int64(difference(ours[x], theirs[x])) }
    }
    return sum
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
