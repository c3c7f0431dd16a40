import CHarfBuzz
import System

/// A font set at one size.
package struct Font: Equatable {
  private static let largestSize = 1000
  /// Text below this size in pixels has the tight line height.
  private static let smallestRoomySize = 12
  /// Smaller one-bit text is spaced by its ink, because rounding would make its letters touch.
  private static let smallestNaturalOneBitSize = 20
  // These three heights are in ems.
  private static let tightLineHeight = 1.2
  private static let roomyLineHeight = 1.35
  private static let capitalHeight = 0.72

  package let set: FontSet
  /// The size of the em, in pixels.
  package let size: Int
  /// What is added between two letters that do not join, in ems.
  package var tracking = 0.0
  /// The height of a line in ems, or nil for the usual one.
  package var leading: Double?
  /// Whether each pixel of a glyph is either full or empty.
  package var isOneBit = false
  /// Whether each glyph is drawn again one pixel to the right, which is how small one-bit text is
  /// made bold.
  package var isStruckTwice = false
  /// Whether a text that has any right-to-left letter runs that way, whatever its first word is.
  package var prefersRightToLeft = false

  package init(_ set: FontSet, size: Int) {
    self.set = set
    self.size = max(1, min(size, Font.largestSize))
  }

  package static func == (left: Font, right: Font) -> Bool {
    left.set === right.set && left.size == right.size && left.tracking == right.tracking
      && left.leading == right.leading && left.isOneBit == right.isOneBit
      && left.isStruckTwice == right.isStruckTwice
      && left.prefersRightToLeft == right.prefersRightToLeft
  }

  /// The height of a line, in pixels. It is the same for every face, so that a character from a
  /// fallback face never moves a line.
  package var lineHeight: Int {
    let ems = size < Font.smallestRoomySize ? Font.tightLineHeight : Font.roomyLineHeight
    return Int(nearest: Double(size) * (leading ?? ems))
  }

  /// The height of a capital letter, in pixels.
  package var capHeight: Int { Int(nearest: Double(size) * Font.capitalHeight) }

  /// The distance in pixels from the top of a line to a baseline that centres capitals in the line.
  package var baseline: Int {
    Int(nearest: (Double(lineHeight) + Double(size) * Font.capitalHeight) / 2)
  }

  /// Returns the width of `text` on one line, in pixels.
  package func width(of text: String) -> Int {
    Int(ceilingOf: shape(text.composedScalars).width)
  }

  /// Breaks a paragraph into lines of at most `width` pixels.
  package func lines(of paragraph: String, width: Int) -> [String] {
    var breaker = LineBreaker(font: self, width: max(1, width))
    return breaker.lines(of: paragraph.composedScalars, atMost: nil).map {
      String(String.UnicodeScalarView($0))
    }
  }

  /// Turns one line of text into glyphs. `paragraph` decides the line's direction, and is nil if
  /// the line is the whole paragraph.
  func shape(_ text: Scalars, paragraph: Scalars? = nil) -> ShapedLine {
    guard !set.faces.isEmpty else { return ShapedLine() }
    let paragraph = paragraph ?? text
    let isPlain = paragraph.allSatisfy { $0.isPlain }
    if isPlain && isOneBit && size < Font.smallestNaturalOneBitSize { return spaceByInk(text) }

    let codePoints = text.map { $0.value }
    var line = ShapedLine()
    line.glyphs.reserveCapacity(text.count)
    for run in TextRun.runs(of: Array(text), paragraph: paragraph, font: self) {
      let face = set.faces[run.faceIndex]
      let pixelsPerUnit = Double(size) / face.unitsPerEm
      face.shaper.shape(run, of: codePoints, isPlain: isPlain) { glyph in
        if isPlain && !line.glyphs.isEmpty { line.width += tracking * Double(size) }
        let x = line.width + Double(glyph.place.x_offset) * pixelsPerUnit
        let y = -Double(glyph.place.y_offset) * pixelsPerUnit
        line.glyphs.append(PlacedGlyph(faceIndex: run.faceIndex, id: glyph.id, x: x, y: y))
        line.width += Double(glyph.place.x_advance) * pixelsPerUnit
      }
    }
    return line
  }

  /// Places one glyph for each visible character from left to right, with one free pixel after each.
  private func spaceByInk(_ text: Scalars) -> ShapedLine {
    var line = ShapedLine()
    for scalar in text where !scalar.isInvisible {
      var (faceIndex, id) = set.find(scalar)
      if id == Face.missingGlyph && scalar.isSpecialSpace { (faceIndex, id) = set.find(" ") }
      let glyph = PlacedGlyph(faceIndex: faceIndex, id: id, x: line.width, startsAtInk: true)
      line.glyphs.append(glyph)
      let inkWidth = set.bitmap(of: glyph, in: self).map {
        $0.bitmap.frame.width + (isStruckTwice ? 2 : 1)
      }
      let advance = set.faces[faceIndex].advance(of: id) * Double(size)
      line.width += Double(inkWidth ?? Int(ceilingOf: advance))
    }
    return line
  }
}
