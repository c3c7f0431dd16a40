/// Text that is broken into centred lines and rasterised, ready to be drawn anywhere.
package final class TextBlock: Equatable {
  private var glyphs: [(image: Image, frame: Rect)] = []
  /// The box of its lines.
  package private(set) var size = Size(0, 0)
  /// What it really covers, from the box's top left. Tall accents reach outside the box.
  package private(set) var ink = Rect.empty

  /// With `lines` nil it takes as many as it needs.
  package init(_ text: String, font: Font, width: Int = .max, lines limit: Int? = 1) {
    let paragraph = Array(text.unicodeScalars)[...]
    let lines = LineBreaker(font: font, width: width).lines(of: paragraph, atMost: limit)
      .map { font.shape($0[...], paragraph: paragraph) }
    let widest = Int(ceilingOf: lines.map { $0.width }.max() ?? 0)
    size = Size(widest, lines.count * font.lineHeight)
    for (index, line) in lines.enumerated() {
      let left = Int(nearest: (Double(widest) - line.width) / 2)
      let baseline = index * font.lineHeight + font.baseline
      for glyph in line.glyphs {
        guard let (bitmap, x) = font.set.bitmap(of: glyph, size: font.size) else { continue }
        let frame = bitmap.frame.moved(x: left + x, y: baseline + Int(nearest: glyph.y))
        glyphs.append((bitmap.mask, frame))
        ink = ink.union(frame)
      }
    }
  }

  package static func == (a: TextBlock, b: TextBlock) -> Bool { a === b }

  package func draw(on canvas: Canvas, x: Int, y: Int, with paint: Paint) {
    let clip = canvas.clip.moved(x: -x, y: -y)
    guard ink.intersects(clip) else { return }
    for index in glyphs.indices where glyphs[index].frame.intersects(clip) {
      let (image, frame) = glyphs[index]
      canvas.fill(paint, through: image, x: x + frame.x, y: y + frame.y)
    }
  }
}
