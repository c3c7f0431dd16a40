/// A shape that has been rasterised once, at its place on the screen. Each pixel has a level, from
/// 0 where the shape is absent to 255 where it covers the pixel.
package struct Mask {
  let image: Image
  package let frame: Rect
  private let firstLevel: UnsafeMutablePointer<UInt8>
  private let bytesPerRow: Int

  /// Rasterises a shape. `coverage` gets the centre of each pixel in `frame`, and returns 0...1.
  package init(_ frame: Rect, coverage: (Float, Float) -> Float) {
    self.frame = frame
    image = Image(maskOf: frame.size)
    firstLevel = image.bytes(row: 0)
    bytesPerRow = image.bytesPerRow
    for y in 0..<frame.height {
      for x in 0..<frame.width {
        let covered = coverage(Float(frame.x + x) + 0.5, Float(frame.y + y) + 0.5)
        firstLevel[y * bytesPerRow + x] = Mask.level(of: covered)
      }
    }
  }

  /// Writes `count` of this mask's levels from (`x`, `y`) on to `levels`, each multiplied by the
  /// `factor` for its column.
  ///
  /// The pixels must lie inside the frame. `factor` is not called where the mask is empty.
  @inline(__always)
  func scaleRow(
    x: Int, y: Int, count: Int, into levels: UnsafeMutablePointer<UInt8>, by factor: (Int) -> Float
  ) {
    let ownLevels = firstLevel + (y - frame.y) * bytesPerRow + (x - frame.x)
    for index in 0..<count {
      if ownLevels[index] == 0 {
        levels[index] = 0
      } else {
        let ownCoverage = Float(ownLevels[index]) * (1 / 255)
        levels[index] = Mask.level(of: ownCoverage * factor(x &+ index))
      }
    }
  }

  /// A `Float` of 2^23 has no bits left for a fraction. Adding it to a small number therefore
  /// leaves that number, rounded, in the lowest bits of the sum, with no branch and no trap.
  static var roundingBias: Float { 0x1p23 }

  /// Converts a coverage to a level. The coverage is clamped to 0...1, and NaN gives 0.
  @inline(__always)
  static func level(of coverage: Float) -> UInt8 {
    let positive = coverage > 0 ? coverage : 0
    let clamped = positive < 1 ? positive : 1
    return UInt8(truncatingIfNeeded: (clamped * 255 + roundingBias).bitPattern)
  }
}
