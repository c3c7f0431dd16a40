import CPixman

/// Room for the masks of shapes that change from frame to frame.
package final class Scratch {
  /// Small enough to stay in the processor's cache, with the pixels that are painted through it.
  static let size = Size(384, 24)

  fileprivate let mask = Image(maskOf: Scratch.size)
  fileprivate let firstRow: Image

  package init() { firstRow = Image(repeatingFirstRowOf: mask) }
}

/// Draws, in screen coordinates, into an image that holds one part of the screen. Whatever falls
/// outside `clip` costs nothing, and a pixel comes out the same whatever the clip.
package struct Canvas {
  let target: Paint
  private let scratch: Scratch
  package private(set) var clip: Rect

  /// `image` holds the pixels of `frame`.
  package init(_ image: Image, showing frame: Rect, scratch: Scratch) {
    target = Paint(image, x: frame.x, y: frame.y)
    self.scratch = scratch
    clip = frame
  }

  package func clipped(to rect: Rect) -> Canvas {
    var canvas = self
    canvas.clip = clip.intersection(rect)
    return canvas
  }

  private func composite(_ paint: Paint, mask: Image?, maskX: Int, maskY: Int, in rect: Rect) {
    let part = rect.intersection(clip)
    guard !part.isEmpty else { return }
    let isSolid = paint.image.size.width == 0
    var x = part.x
    while x < part.right {
      // A run ends at a multiple of 16 bytes, since pixman takes what is not aligned pixel by pixel.
      let run = paint.hasEqualColumns ? paint.image.size.width - (x - target.x) & 3 : part.width
      let width = min(run, part.right - x)
      pixman_image_composite32(
        paint.isOpaque && mask == nil ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, paint.image.raw, mask?.raw,
        target.image.raw,
        Int32(isSolid || paint.hasEqualColumns ? 0 : x - paint.x),
        Int32(isSolid ? 0 : part.y - paint.y), Int32(x - maskX), Int32(part.y - maskY),
        Int32(x - target.x), Int32(part.y - target.y), Int32(width), Int32(part.height))
      x += width
    }
  }

  package func fill(_ paint: Paint, in rect: Rect) {
    composite(paint, mask: nil, maskX: rect.x, maskY: rect.y, in: rect)
  }

  package func draw(_ picture: Paint) { fill(picture, in: picture.frame) }

  package func fill(_ paint: Paint, through mask: Mask) {
    fill(paint, through: mask.image, x: mask.frame.x, y: mask.frame.y)
  }

  func fill(_ paint: Paint, through mask: Image, x: Int, y: Int) {
    composite(paint, mask: mask, maskX: x, maskY: y, in: Rect(mask.size, x: x, y: y))
  }

  /// Fills a shape whose `coverage`, 0...1, is asked at the centre of each pixel.
  @_optimize(speed) @inline(__always)
  package func fill(_ paint: Paint, in rect: Rect, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: rect) { part, y, levels in
      for index in 0..<part.width {
        levels[index] = level(coverage(Float(part.x &+ index) + 0.5, Float(y) + 0.5))
      }
    }
  }

  /// Fills the part of a cached `mask` that `coverage` lets through.
  @_optimize(speed) @inline(__always)
  package func fill(_ paint: Paint, through mask: Mask, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: mask.frame) { part, y, levels in
      mask.scaleRow(x: part.x, y: y, count: part.width, into: levels) {
        coverage(Float($0) + 0.5, Float(y) + 0.5)
      }
    }
  }

  /// Fills with a coverage that is `peak`, 0...1, at `center` and falls by `slope` a pixel to each side.
  /// It is the same in every row, so only one is worked out.
  @_optimize(speed)
  package func fill(_ paint: Paint, in rect: Rect, peak: Float, at center: Float, slope: Float) {
    let levels = scratch.mask.bytes(row: 0)
    rect.intersection(clip).forEachTile(of: Scratch.size) { part in
      Canvas.writeRamp(
        levels, from: part.x, count: part.width, peak: peak, at: center, slope: slope)
      composite(paint, mask: scratch.firstRow, maskX: part.x, maskY: part.y, in: part)
    }
  }

  /// Writes up to the next multiple of eight.
  @_optimize(speed) @inline(never)
  private static func writeRamp(
    _ levels: UnsafeMutablePointer<UInt8>, from x: Int, count: Int, peak: Float, at center: Float,
    slope: Float
  ) {
    typealias Eight = SIMD8<Float>
    var columns = Eight(0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5) + Float(x)
    for index in 0..<(count + 7) / 8 {
      let distances = unsafeBitCast(columns - center, to: SIMD8<UInt32>.self) & 0x7FFF_FFFF
      let ramp = peak * 255 - unsafeBitCast(distances, to: Eight.self) * (slope * 255)
      // As in `level`. The sign, spread over its lane, turns what is negative into 0.
      let isNegative = unsafeBitCast(ramp, to: SIMD8<Int32>.self) &>> 31
      let rounded = unsafeBitCast(ramp + 0x1p23, to: SIMD8<Int32>.self) & ~isNegative
      UnsafeMutableRawPointer(levels + index &* 8)
        .storeBytes(of: SIMD8<UInt8>(truncatingIfNeeded: rounded), as: SIMD8<UInt8>.self)
      columns += 8
    }
  }

  @_optimize(speed) @inline(__always)
  private func fillRows(
    _ paint: Paint, in rect: Rect, row: (Rect, Int, UnsafeMutablePointer<UInt8>) -> Void
  ) {
    let start = scratch.mask.bytes(row: 0)
    rect.intersection(clip).forEachTile(of: Scratch.size) { part in
      for line in 0..<part.height { row(part, part.y + line, start + line * Scratch.size.width) }
      composite(paint, mask: scratch.mask, maskX: part.x, maskY: part.y, in: part)
    }
  }
}
