/// One line of text as glyphs, from left to right.
struct ShapedLine {
  var glyphs: [PlacedGlyph] = []
  /// The width in pixels, which is also where a further glyph would start.
  var width = 0.0
}

/// A glyph on a line. Its position is in pixels from the line's start on the baseline.
struct PlacedGlyph {
  /// The index of the glyph's face in the font set.
  let faceIndex: Int
  let id: UInt32
  let x: Double
  var y: Double = 0
  /// Whether `x` is the left edge of the ink, and not the glyph's origin.
  var startsAtInk = false
}
