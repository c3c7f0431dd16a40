/// A flat colour or a vertical gradient over a whole screen. It is dithered from floating
/// point, because eight bits show bands in a dark gradient, and so repeats every eight columns:
/// those are all that is kept.
package struct Backdrop {
  /// Two periods a row, so that one can be read from any phase.
  private let pattern: Image

  package init(colors: [Color], height: Int) {
    pattern = Image(size: Size(16, height))
    for y in 0..<height {
      var levels = Color.along(colors, at: (Float(y) + 0.5) / Float(height)).premultiplied * 255
      levels.w = 255
      let row = pattern.pixels(row: y)
      for x in 0..<8 {
        row[x] = packPixel(levels, threshold: (Float(ditherThreshold(x: x, y: y)) + 0.5) / 64)
        row[x + 8] = row[x]
      }
    }
  }

  /// Replaces all that the canvas shows, which must lie on the screen.
  @_optimize(speed)
  package func draw(on canvas: Canvas) {
    let (clip, target) = (canvas.clip, canvas.target)
    var source = pattern.pixels(row: clip.y) + clip.x & 7
    var row = target.image.pixels(row: clip.y - target.y) + (clip.x - target.x)
    let (stride, whole) = (target.image.stride / 4, clip.width & ~7)
    for _ in 0..<clip.height {
      let period = UnsafeRawPointer(source).loadUnaligned(as: SIMD8<UInt32>.self)
      for index in 0..<whole / 8 {
        UnsafeMutableRawPointer(row + index &* 8).storeBytes(of: period, as: SIMD8<UInt32>.self)
      }
      for x in whole..<clip.width { row[x] = source[x & 7] }
      source += 16
      row += stride
    }
  }
}
