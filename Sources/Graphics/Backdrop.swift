/// A flat colour or a vertical gradient over a whole screen.
///
/// The colours are dithered from floating point, because eight bits show bands in a dark gradient.
/// The dither repeats every eight columns, so only one such period of each row is kept.
package struct Backdrop {
  private typealias Period = SIMD8<UInt32>

  /// The screen's first `Dither.period` columns. A flat colour repeats after as many rows, too.
  private let pattern: Image

  /// Spaces `colors` evenly from the top to the bottom of a screen that has `height` rows.
  @_optimize(speed)
  package init(colors: [Color], height: Int) {
    let isFlat = colors.allSatisfy { $0 == colors.first }
    pattern = Image(size: Size(Dither.period, isFlat ? Dither.period : max(1, height)))
    let thresholds = (0..<Dither.thresholdCount).map { index in
      let (y, x) = index.quotientAndRemainder(dividingBy: Dither.period)
      return (Float(Dither.threshold(x: x, y: y)) + 0.5) / Float(Dither.thresholdCount)
    }
    for y in 0..<pattern.size.height {
      let row = pattern.pixels(row: y)
      let position = (Float(y) + 0.5) / Float(height)
      var levels = Color.along(colors, at: position).premultiplied * 255
      // Nothing lies behind the backdrop, so it is opaque whatever the colours' alpha is.
      levels.w = 255
      let first = Dither.phase(of: y) * Dither.period
      for x in 0..<Dither.period {
        row[x] = packPixel(levels, threshold: thresholds[first + x])
      }
    }
  }

  /// Replaces every pixel in the canvas's clip, which must lie on the screen.
  @_optimize(speed)
  package func draw(on canvas: Canvas) {
    let clip = canvas.clip
    let target = canvas.target
    let pixelsPerRow = target.image.pixelsPerRow
    let first = pattern.pixels(row: 0)
    let end = first + pattern.size.height * Dither.period
    var source = pattern.pixels(row: clip.y % pattern.size.height)
    var row = target.image.pixels(row: clip.y - target.y) + (clip.x - target.x)

    // Each row is some leading columns, then whole periods, then some trailing columns.
    let firstPhase = Dither.phase(of: clip.x)
    let leadingCount = min(clip.width, Dither.phase(of: -clip.x))
    let (periodCount, trailingCount) = (clip.width - leadingCount)
      .quotientAndRemainder(dividingBy: Dither.period)

    for _ in 0..<clip.height {
      let period = UnsafeRawPointer(source).loadUnaligned(as: Period.self)
      var next = row + leadingCount
      for x in 0..<leadingCount {
        row[x] = source[Dither.phase(of: firstPhase &+ x)]
      }
      for _ in 0..<periodCount {
        UnsafeMutableRawPointer(next).storeBytes(of: period, as: Period.self)
        next += Dither.period
      }
      for x in 0..<trailingCount {
        next[x] = source[Dither.phase(of: x)]
      }
      source += Dither.period
      if source == end { source = first }
      row += pixelsPerRow
    }
  }
}
