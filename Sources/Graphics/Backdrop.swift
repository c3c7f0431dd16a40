/// A flat colour or a vertical gradient over a whole screen. It is dithered from floating
/// point, because eight bits show bands in a dark gradient, and so repeats every eight columns:
/// those are all that is kept.
package struct Backdrop {
  private typealias Period = SIMD8<UInt32>

  private let pattern: Image

  package init(colors: [Color], height: Int) {
    pattern = Image(size: Size(8, height))
    for y in 0..<height {
      var levels = Color.along(colors, at: (Float(y) + 0.5) / Float(height)).premultiplied * 255
      levels.w = 255
      let row = pattern.pixels(row: y)
      for x in 0..<8 {
        row[x] = packPixel(levels, threshold: (Float(ditherThreshold(x: x, y: y)) + 0.5) / 64)
      }
    }
  }

  /// Replaces all that the canvas shows, which must lie on the screen.
  @_optimize(speed)
  package func draw(on canvas: Canvas) {
    let clip = canvas.clip
    let target = canvas.target
    var source = pattern.pixels(row: clip.y)
    var row = target.image.pixels(row: clip.y - target.y) + (clip.x - target.x)
    // The columns before the first whole period, and those after the last.
    let lead = min(clip.width, -clip.x & 7)
    let (periods, tail) = (clip.width - lead).quotientAndRemainder(dividingBy: 8)
    let stride = target.image.stride / 4
    let phase = clip.x & 7
    for _ in 0..<clip.height {
      let period = UnsafeRawPointer(source).loadUnaligned(as: Period.self)
      var next = row + lead
      for x in 0..<lead { row[x] = source[(phase &+ x) & 7] }
      for _ in 0..<periods {
        UnsafeMutableRawPointer(next).storeBytes(of: period, as: Period.self)
        next += 8
      }
      for x in 0..<tail { next[x] = source[x & 7] }
      source += 8
      row += stride
    }
  }
}
