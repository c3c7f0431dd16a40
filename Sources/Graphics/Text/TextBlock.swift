import System

/// Text that has been broken into lines and rasterised, ready to be drawn anywhere.
package final class TextBlock: Equatable {
  /// How lines of different lengths stand to each other.
  package enum Alignment {
    case left
    case center
    /// The lines are centred, and are broken so that they are about equally long.
    case balanced
    case right
  }

  private struct Glyph {
    let mask: Image
    /// The mask's place, measured from the block's top left corner.
    let frame: Rect
  }

  private var glyphs: [Glyph] = []
  /// The size of the box around the lines.
  package private(set) var size = Size(0, 0)
  /// The pixels that the glyphs cover, measured from the box's top left corner. Tall accents reach
  /// outside the box.
  package private(set) var ink = Rect.empty
  /// Whether some of the text has been replaced with an ellipsis.
  package private(set) var isCut = false

  /// The lines as they are drawn, with a line feed after each.
  package private(set) var shown = ""

  /// Sets `text` in lines of at most `width` pixels. If `lines` is nil, the text takes as many
  /// lines as it needs. A line feed starts a new line.
  package init(
    _ text: String, font: Font, width: Int = .max, lines limit: Int? = 1,
    alignment: Alignment = .center
  ) {
    var breaker = LineBreaker(font: font, width: width)
    var lines: [ShapedLine] = []
    var rest = text.composedScalars
    while !rest.isEmpty {
      let room = limit.map { $0 - lines.count }
      var paragraph = rest.prefix { $0 != "\n" }
      var broken = breaker.lines(of: paragraph, atMost: room)
      if paragraph.count < rest.count && broken.count == room {
        // No line would be left for the later paragraphs, so they run on.
        paragraph = rest.map { $0 == "\n" ? " " : $0 }[...]
        broken = breaker.lines(of: paragraph, atMost: room)
      }
      if alignment == .balanced { broken = breaker.balancing(broken, of: paragraph) }
      for line in broken { shown.unicodeScalars.append(contentsOf: line + ["\n"]) }
      lines += broken.map { font.shape($0[...], paragraph: paragraph) }
      rest = rest.dropFirst(paragraph.count + 1)
    }
    let widest = Int(ceilingOf: lines.map { $0.width }.max() ?? 0)
    size = Size(widest, lines.count * font.lineHeight)
    isCut = breaker.hasCut

    for (index, line) in lines.enumerated() {
      let spareWidth = Double(widest) - line.width
      let left =
        switch alignment {
        case .left: 0
        case .center, .balanced: Int(nearest: spareWidth / 2)
        case .right: Int(nearest: spareWidth)
        }
      let baseline = index * font.lineHeight + font.baseline
      for glyph in line.glyphs {
        guard let (bitmap, x) = font.set.bitmap(of: glyph, in: font) else { continue }
        var frame = bitmap.frame.moved(x: left + x, y: baseline + Int(nearest: glyph.y))
        if glyph.startsAtInk { frame.x = left + x }
        add(bitmap.mask, at: frame)
        // Only glyphs that are spaced by their ink have room for this. Others would run together.
        if font.isStruckTwice && glyph.startsAtInk { add(bitmap.mask, at: frame.moved(x: 1, y: 0)) }
      }
    }
  }

  private func add(_ mask: Image, at frame: Rect) {
    glyphs.append(Glyph(mask: mask, frame: frame))
    ink = ink.union(frame)
  }

  /// A block is equal only to itself, even if another one has the same text.
  package static func == (left: TextBlock, right: TextBlock) -> Bool {
    left === right
  }

  /// Draws the text with the top left corner of its box at (`x`, `y`).
  package func draw(on canvas: Canvas, x: Int, y: Int, with paint: Paint) {
    let clip = canvas.clip.moved(x: -x, y: -y)
    guard ink.intersects(clip) else { return }
    for index in glyphs.indices where glyphs[index].frame.intersects(clip) {
      let glyph = glyphs[index]
      canvas.fill(paint, through: glyph.mask, x: x + glyph.frame.x, y: y + glyph.frame.y)
    }
  }
}
