import CPixman

/// Draws, in screen coordinates, into an image that holds one part of the screen.
///
/// Whatever falls outside `clip` costs nothing, and a pixel comes out the same whatever the clip.
package struct Canvas {
  /// The image that is drawn into, at its place on the screen.
  let target: Paint
  private let scratch: Scratch
  /// The part of the screen that drawing may change.
  package private(set) var clip: Rect

  /// Makes a canvas on `image`, which holds the pixels of the screen's part `frame`.
  package init(_ image: Image, showing frame: Rect, scratch: Scratch) {
    target = Paint(image, x: frame.x, y: frame.y)
    self.scratch = scratch
    clip = frame
  }

  /// Returns a canvas on the same image that draws only where both `clip` and `rect` allow.
  package func clipped(to rect: Rect) -> Canvas {
    var canvas = self
    canvas.clip = clip.intersection(rect)
    return canvas
  }

  /// Calls `body` for what lies to the left and to the right of `hidden`, if that covers some
  /// columns of the clip from top to bottom. Otherwise it calls `body` for the whole canvas.
  @inline(__always)
  package func forEachSide(of hidden: Rect, _ body: (Canvas) -> Void) {
    let covered = hidden.intersection(clip)
    guard covered.height == clip.height && !covered.isEmpty else { return body(self) }
    if covered.x > clip.x { body(clipped(to: clip.columns(clip.x, covered.x))) }
    if covered.right < clip.right { body(clipped(to: clip.columns(covered.right, clip.right))) }
  }

  /// Returns a canvas on the one row that `strip` keeps, for the columns of this canvas's clip.
  /// What is drawn there shows in all rows of the strip.
  package func row(of strip: Paint) -> Canvas {
    var canvas = Canvas(strip.image, showing: strip.frame, scratch: scratch)
    canvas.clip = strip.frame.rows(strip.y, strip.y + 1).columns(clip.x, clip.right)
    return canvas
  }

  // MARK: Rectangles and cached masks

  /// Puts `paint` in the place of what is there, without blending the two.
  package func copy(_ paint: Paint, to rect: Rect) {
    var source = paint
    source.isOpaque = true
    fill(source, in: rect)
  }

  package func fill(_ paint: Paint, in rect: Rect) {
    composite(paint, mask: nil, maskX: rect.x, maskY: rect.y, in: rect)
  }

  /// Draws a whole picture at its own place.
  package func draw(_ picture: Paint) {
    fill(picture, in: picture.frame)
  }

  package func fill(_ paint: Paint, through mask: Mask) {
    fill(paint, through: mask.image, x: mask.frame.x, y: mask.frame.y)
  }

  /// Fills through a mask whose top left corner is at (`x`, `y`).
  func fill(_ paint: Paint, through mask: Image, x: Int, y: Int) {
    composite(paint, mask: mask, maskX: x, maskY: y, in: Rect(mask.size, x: x, y: y))
  }

  // MARK: Shapes that are computed for each frame

  /// Fills a shape. `coverage` gets the centre of each pixel in `rect`, and returns 0...1.
  @_optimize(speed) @inline(__always)
  package func fill(_ paint: Paint, in rect: Rect, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: rect) { tile, y, levels in
      for index in 0..<tile.width {
        levels[index] = Mask.level(of: coverage(Float(tile.x &+ index) + 0.5, Float(y) + 0.5))
      }
    }
  }

  /// Fills a shape whose lower half mirrors its upper half, which saves half the work.
  @_optimize(speed) @inline(__always)
  func fillMirrored(_ paint: Paint, in rect: Rect, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: rect) { tile, y, levels in
      let twin = rect.y + rect.bottom - 1 - y
      let hasWrittenTwin = twin >= tile.y && twin < y
      if hasWrittenTwin {
        let twinLevels = levels - (y - twin) * Scratch.size.width
        UnsafeMutableRawPointer(levels).copyMemory(from: twinLevels, byteCount: tile.width)
        return
      }
      for index in 0..<tile.width {
        levels[index] = Mask.level(of: coverage(Float(tile.x &+ index) + 0.5, Float(y) + 0.5))
      }
    }
  }

  /// Fills the part of a cached `mask` that `coverage` lets through.
  @_optimize(speed) @inline(__always)
  package func fill(_ paint: Paint, through mask: Mask, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: mask.frame) { tile, y, levels in
      mask.scaleRow(x: tile.x, y: y, count: tile.width, into: levels) { x in
        coverage(Float(x) + 0.5, Float(y) + 0.5)
      }
    }
  }

  /// Fills with a coverage that is `peak`, 0...1, at the column `center`, and that falls by `slope`
  /// for each pixel to either side. All rows have the same coverage, so only one is computed.
  /// With `isSquared`, the coverage is the square of that.
  @_optimize(speed)
  package func fill(
    _ paint: Paint, in rect: Rect, peak: Float, at center: Float, slope: Float,
    isSquared: Bool = false
  ) {
    let levels = scratch.mask.bytes(row: 0)
    rect.intersection(clip).forEachTile(of: Scratch.size) { tile in
      Canvas.writeRamp(
        levels, from: tile.x, count: tile.width, peak: peak, at: center, slope: slope,
        isSquared: isSquared)
      composite(paint, mask: scratch.repeatedFirstRow, maskX: tile.x, maskY: tile.y, in: tile)
    }
  }

  /// Writes the mask levels of `count` columns from `x` on. Eight are written at a time, so
  /// `levels` must have room up to the next multiple of eight.
  @_optimize(speed) @inline(never)
  private static func writeRamp(
    _ levels: UnsafeMutablePointer<UInt8>, from x: Int, count: Int, peak: Float, at center: Float,
    slope: Float, isSquared: Bool
  ) {
    typealias Floats = SIMD8<Float>
    let laneCount = Floats.scalarCount
    let allButSignBit: UInt32 = 0x7FFF_FFFF

    var columns = Floats(0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5) + Float(x)
    for index in 0..<(count + laneCount - 1) / laneCount {
      let distanceBits = unsafeBitCast(columns - center, to: SIMD8<UInt32>.self) & allButSignBit
      let distances = unsafeBitCast(distanceBits, to: Floats.self)
      let ramp = peak * 255 - distances * (slope * 255)
      // The shift spreads each sign over its lane, which gives a mask that turns negatives into 0.
      let isNegative = unsafeBitCast(ramp, to: SIMD8<Int32>.self) &>> 31
      let level = isSquared ? ramp * ramp * (1 / 255) : ramp
      let rounded = unsafeBitCast(level + Mask.roundingBias, to: SIMD8<Int32>.self) & ~isNegative
      UnsafeMutableRawPointer(levels + index &* laneCount)
        .storeBytes(of: SIMD8<UInt8>(truncatingIfNeeded: rounded), as: SIMD8<UInt8>.self)
      columns += Float(laneCount)
    }
  }

  /// Fills `rect` through the scratch mask, a tile at a time. `writeRow` gets the tile, the y of
  /// one of its rows, and the place to write that row's mask levels to.
  @_optimize(speed) @inline(__always)
  private func fillRows(
    _ paint: Paint, in rect: Rect, writeRow: (Rect, Int, UnsafeMutablePointer<UInt8>) -> Void
  ) {
    let levels = scratch.mask.bytes(row: 0)
    rect.intersection(clip).forEachTile(of: Scratch.size) { tile in
      for row in 0..<tile.height {
        writeRow(tile, tile.y + row, levels + row * Scratch.size.width)
      }
      composite(paint, mask: scratch.mask, maskX: tile.x, maskY: tile.y, in: tile)
    }
  }

  // MARK: Compositing

  /// Has pixman lay `paint` over `rect`, through a mask whose top left is at (`maskX`, `maskY`).
  func composite(_ paint: Paint, mask: Image?, maskX: Int, maskY: Int, in rect: Rect) {
    let part = rect.intersection(clip)
    guard !part.isEmpty else { return }
    let isSolid = paint.image.isSolidColor
    let operation = paint.isOpaque && mask == nil ? PIXMAN_OP_SRC : PIXMAN_OP_OVER
    let sourceY = isSolid ? 0 : part.y - paint.y

    // A paint with equal columns keeps only a few of them, so it is laid down in several runs.
    var x = part.x
    while x < part.right {
      let width = min(longestRun(of: paint, from: x), part.right - x)
      let sourceX = isSolid || paint.hasEqualColumns ? 0 : x - paint.x
      pixman_image_composite32(
        operation, paint.image.raw, mask?.raw, target.image.raw,
        Int32(sourceX), Int32(sourceY),
        Int32(x - maskX), Int32(part.y - maskY),
        Int32(x - target.x), Int32(part.y - target.y),
        Int32(width), Int32(part.height))
      x += width
    }
  }

  /// Returns how many columns from `x` on one call of pixman may fill with `paint`.
  @inline(__always)
  private func longestRun(of paint: Paint, from x: Int) -> Int {
    guard paint.hasEqualColumns else { return .max }
    // A run ends at a multiple of 16 bytes, because pixman handles unaligned pixels one by one.
    let pixelsPerAlignment = 4
    let misalignment = (x - target.x) & (pixelsPerAlignment - 1)
    return paint.image.size.width - misalignment
  }
}
