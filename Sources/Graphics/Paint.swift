/// What a shape is filled with: a colour, or pixels at their place on the screen.
package struct Paint {
  let image: Image
  let x: Int
  let y: Int
  /// All its columns are alike, so any can stand for any other. pixman's own repeating is slower.
  private(set) var hasEqualColumns = false
  /// Where it is used, it can be copied and need not be blended.
  var isOpaque = false

  package init(_ color: Color) { self.init(Image(color: color), x: 0, y: 0) }
  package init(_ image: Image, x: Int, y: Int) {
    self.image = image
    self.x = x
    self.y = y
  }

  /// One colour for each of `rows`, counted from 0, without end to the sides. `run` columns, a
  /// multiple of four, are kept and painted at a time.
  package init(rows: Rect, run: Int, color: (Int) -> Color) {
    self.init(Image(size: Size(run, rows.height), rowColor: color), x: 0, y: rows.y)
    hasEqualColumns = true
  }

  /// A gradient from the top of `rows` to their bottom.
  package init(gradient colors: [Color], rows: Rect) {
    self.init(rows: rows, run: 32) {
      Color.along(colors, at: (Float($0) + 0.5) / Float(rows.height))
    }
  }

  package var frame: Rect { Rect(image.size, x: x, y: y) }
}
