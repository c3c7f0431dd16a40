import CPixman

/// What a shape is filled with: a colour, or pixels at their place on the screen.
package struct Paint {
  let image: Image
  let x: Int
  let y: Int
  /// All its columns are alike, so any can stand for any other. pixman's own repeating is slower.
  fileprivate var hasEqualColumns = false
  /// Where it is used, it can be copied and need not be blended.
  var isOpaque = false

  package init(_ color: Color) { self.init(Image(color: color), x: 0, y: 0) }
  package init(_ image: Image, x: Int, y: Int) { (self.image, self.x, self.y) = (image, x, y) }

  init(columns: Image, y: Int) {
    self.init(columns, x: 0, y: y)
    hasEqualColumns = true
  }

  package var frame: Rect { Rect(image.size, x: x, y: y) }
}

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
    let step = paint.hasEqualColumns ? paint.image.size.width : part.width
    for x in stride(from: part.x, to: part.right, by: step) {
      pixman_image_composite32(
        paint.isOpaque && mask == nil ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, paint.image.raw, mask?.raw,
        target.image.raw,
        Int32(isSolid || paint.hasEqualColumns ? 0 : x - paint.x),
        Int32(isSolid ? 0 : part.y - paint.y), Int32(x - maskX), Int32(part.y - maskY),
        Int32(x - target.x), Int32(part.y - target.y), Int32(min(step, part.right - x)),
        Int32(part.height))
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
  @inline(__always)
  package func fill(_ paint: Paint, in rect: Rect, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: rect) { part, y, levels in
      for index in 0..<part.width {
        levels[index] = level(coverage(Float(part.x &+ index) + 0.5, Float(y) + 0.5))
      }
    }
  }

  /// Fills the part of a cached `mask` that `coverage` lets through.
  @inline(__always)
  package func fill(_ paint: Paint, through mask: Mask, coverage: (Float, Float) -> Float) {
    fillRows(paint, in: mask.frame) { part, y, levels in
      mask.scaleRow(x: part.x, y: y, count: part.width, into: levels) {
        coverage(Float($0) + 0.5, Float(y) + 0.5)
      }
    }
  }

  /// Fills a shape that is the same in every row, and works out only one.
  @inline(__always)
  package func fill(_ paint: Paint, in rect: Rect, columnCoverage: (Float) -> Float) {
    let levels = scratch.mask.bytes(row: 0)
    rect.intersection(clip).forEachTile(of: Scratch.size) { part in
      for index in 0..<part.width {
        levels[index] = level(columnCoverage(Float(part.x &+ index) + 0.5))
      }
      composite(paint, mask: scratch.firstRow, maskX: part.x, maskY: part.y, in: part)
    }
  }

  @inline(__always)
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
