/// What a shape is filled with: a colour, or pixels at their place on the screen.
package struct Paint {
  /// The number of columns that are kept of a gradient.
  private static let gradientRunWidth = 32

  let image: Image
  /// The position of the image's top left corner on the screen.
  let x: Int
  let y: Int
  /// Whether all columns are alike, so that any one can stand for any other. `Canvas` then repeats
  /// the image sideways itself, because pixman's own repeating is slower.
  private(set) var hasEqualColumns = false
  /// Whether the pixels that will be used are all opaque, so that they can be copied and need not
  /// be blended.
  package var isOpaque = false

  package init(_ color: Color) {
    self.init(Image(color: color), x: 0, y: 0)
  }

  package init(_ image: Image, x: Int, y: Int) {
    self.image = image
    self.x = x
    self.y = y
  }

  /// Makes a paint that has one colour in each row, and no end to either side.
  ///
  /// - Parameters:
  ///   - rows: A rectangle of which only the top and the height matter.
  ///   - runWidth: How many columns are kept, and painted at a time. It must be a multiple of four.
  ///   - color: Gives the colour of each row. The top row is 0.
  package init(rows: Rect, runWidth: Int, color: (Int) -> Color) {
    self.init(Image(size: Size(runWidth, rows.height), rowColor: color), x: 0, y: rows.y)
    hasEqualColumns = true
  }

  /// Makes a gradient from the top of `rows` to their bottom.
  package init(gradient colors: [Color], rows: Rect) {
    self.init(rows: rows, runWidth: Paint.gradientRunWidth) { row in
      Color.along(colors, at: (Float(row) + 0.5) / Float(rows.height))
    }
  }

  /// Makes a strip, which is a transparent paint that keeps one row and shows it in all rows of
  /// `frame`. `Canvas.row(of:)` draws on it.
  package init(strip frame: Rect) {
    self.init(Image(strip: frame.size), x: frame.x, y: frame.y)
  }

  /// Returns this paint with its left edge at the column `x`.
  package func starting(at x: Int) -> Paint { Paint(image, x: x, y: y) }

  /// The part of the screen that the image covers.
  package var frame: Rect { Rect(image.size, x: x, y: y) }
}
