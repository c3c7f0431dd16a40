/// A cached 8-bit mask at its place on the screen.
package struct Mask {
  let image: Image
  package let frame: Rect
  private let start: UnsafeMutablePointer<UInt8>
  private let stride: Int

  /// Rasterises `coverage`, which gets the centre of each pixel and gives 0...1.
  package init(_ frame: Rect, coverage: (Float, Float) -> Float) {
    self.frame = frame
    image = Image(maskOf: frame.size)
    start = image.bytes(row: 0)
    stride = image.stride
    for y in 0..<frame.height {
      for x in 0..<frame.width {
        start[y * stride + x] = level(coverage(Float(frame.x + x) + 0.5, Float(frame.y + y) + 0.5))
      }
    }
  }

  /// Sets `count` levels from (x, y) on, which must lie inside the frame, to this mask's own,
  /// scaled by `factor`. That is only asked where the mask is not empty.
  @inline(__always)
  func scaleRow(
    x: Int, y: Int, count: Int, into levels: UnsafeMutablePointer<UInt8>, by factor: (Int) -> Float
  ) {
    let own = start + (y - frame.y) * stride + (x - frame.x)
    for index in 0..<count {
      levels[index] =
        own[index] == 0 ? 0 : level(Float(own[index]) * (1 / 255) * factor(x &+ index))
    }
  }
}

/// Coverage as a mask's level. NaN is 0.
@inline(__always)
func level(_ coverage: Float) -> UInt8 {
  let positive = coverage > 0 ? coverage : 0
  // Adding 2^23 leaves the rounded number in the lowest bits, with no branch and no trap.
  return UInt8(truncatingIfNeeded: ((positive < 1 ? positive : 1) * 255 + 0x1p23).bitPattern)
}
