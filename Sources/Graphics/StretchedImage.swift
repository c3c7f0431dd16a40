/// A picture that is the same in every column but near its ends. Only the ends and one run of
/// the middle are kept, however wide it is.
package struct StretchedImage {
  private static let runWidth = 128

  private let frame: Rect
  private let endWidth: Int
  private let image: Image
  private let isMiddleOpaque: Bool

  /// `draw` paints the picture as it would be in the narrower frame that it is given.
  package init(_ frame: Rect, endWidth: Int, draw: (Canvas, Rect) -> Void) {
    let short = frame.columns(frame.x, frame.x + 2 * endWidth + StretchedImage.runWidth)
    self.frame = frame
    self.endWidth = endWidth
    image = Image(size: short.size)
    draw(Canvas(image, showing: short, scratch: Scratch()), short)
    isMiddleOpaque = (0..<frame.height).allSatisfy { [image] in
      image.pixels(row: $0)[short.width / 2] >> 24 == 255
    }
  }

  /// The part that hides whatever is behind it.
  package var opaquePart: Rect { isMiddleOpaque ? frame.inset(x: endWidth, y: 0) : .empty }

  package func draw(on canvas: Canvas) {
    guard image.size.width < frame.width else {
      return canvas.draw(Paint(image, x: frame.x, y: frame.y))
    }
    let middle = frame.inset(x: endWidth, y: 0)
    canvas.fill(Paint(image, x: frame.x, y: frame.y), in: frame.columns(frame.x, middle.x))
    middle.intersection(canvas.clip).forEachTile(of: Size(StretchedImage.runWidth, frame.height)) {
      var run = Paint(image, x: $0.x - endWidth, y: frame.y)
      run.isOpaque = isMiddleOpaque
      canvas.fill(run, in: $0)
    }
    canvas.fill(
      Paint(image, x: frame.right - image.size.width, y: frame.y),
      in: frame.columns(middle.right, frame.right))
  }
}
