/// A picture that is the same in every column except near its two ends. However wide the picture
/// is, only its ends and one run of its middle are kept.
///
/// For example, a picture of 1000 columns with ends of 20 is kept as 20 + 128 + 20 = 168 columns.
/// The 960 columns of its middle are drawn as seven whole runs and half of an eighth:
///
///     kept    ( run )
///     drawn   ( run run run run run run run ru )
package struct StretchedImage {
  /// The number of columns that are kept of the middle.
  private static let runWidth = 128

  private let frame: Rect
  private let endWidth: Int
  /// The left end, one run and the right end, or the whole picture if that is no wider.
  private let image: Image
  private let isMiddleOpaque: Bool

  /// Makes the picture for `frame`. `draw` gets a frame that may be narrower, and must paint the
  /// picture as it would look in that one.
  package init(_ frame: Rect, endWidth: Int, draw: (Canvas, Rect) -> Void) {
    let keptFrame = frame.columns(frame.x, frame.x + 2 * endWidth + StretchedImage.runWidth)
    self.frame = frame
    self.endWidth = endWidth
    image = Image(size: keptFrame.size)
    draw(Canvas(image, showing: keptFrame, scratch: Scratch()), keptFrame)
    isMiddleOpaque = (0..<frame.height).allSatisfy { [image] y in
      let alpha = image.pixels(row: y)[keptFrame.width / 2] >> 24
      return alpha == 255
    }
  }

  private var middle: Rect { frame.inset(x: endWidth, y: 0) }

  /// The part that hides whatever is behind it.
  package var opaquePart: Rect { isMiddleOpaque ? middle : .empty }

  package func draw(on canvas: Canvas) {
    let alignedLeft = Paint(image, x: frame.x, y: frame.y)
    guard image.size.width < frame.width else {
      canvas.draw(alignedLeft)
      return
    }
    let middle = middle
    canvas.fill(alignedLeft, in: frame.columns(frame.x, middle.x))

    let runSize = Size(StretchedImage.runWidth, frame.height)
    middle.intersection(canvas.clip).forEachTile(of: runSize) { tile in
      var run = Paint(image, x: tile.x - endWidth, y: frame.y)
      run.isOpaque = isMiddleOpaque
      canvas.fill(run, in: tile)
    }

    let alignedRight = Paint(image, x: frame.right - image.size.width, y: frame.y)
    canvas.fill(alignedRight, in: frame.columns(middle.right, frame.right))
  }
}
