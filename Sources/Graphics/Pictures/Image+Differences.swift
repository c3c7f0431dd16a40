// In these methods, `source` is a picture at its place in this image, and must cover `area`.
extension Image {
  /// Returns a rectangle around the pixels in `area` that differ from those of `source`.
  @_optimize(speed)
  package func differences(from source: Paint, in area: Rect) -> Rect {
    var differing = Rect.empty
    for y in area.y..<area.bottom {
      let theirs = source.pixels(x: area.x, y: y)
      let ours = pixels(row: y) + area.x
      var left = 0
      var right = area.width
      while left < right && theirs[left] == ours[left] { left += 1 }
      while left < right && theirs[right - 1] == ours[right - 1] { right -= 1 }
      differing = differing.union(Rect(x: area.x + left, y: y, width: right - left, height: 1))
    }
    return differing
  }

  /// Copies `area` from `source`, and returns a rectangle around the pixels that differed.
  func copyDifferences(from source: Paint, in area: Rect) -> Rect {
    let differing = differences(from: source, in: area)
    copy(differing, from: source)
    return differing
  }

  func copy(_ area: Rect, from source: Paint) {
    guard !area.isEmpty else { return }
    let byteCount = area.width * MemoryLayout<UInt32>.size
    for y in area.y..<area.bottom {
      UnsafeMutableRawPointer(pixels(row: y) + area.x)
        .copyMemory(from: source.pixels(x: area.x, y: y), byteCount: byteCount)
    }
  }
}

extension Paint {
  fileprivate func pixels(x column: Int, y row: Int) -> UnsafeMutablePointer<UInt32> {
    image.pixels(row: row - y) + (column - x)
  }
}
