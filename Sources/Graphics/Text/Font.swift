/// A glyph on a line, in pixels from the line's start on the baseline.
struct PlacedGlyph {
  let face: Int
  let id: UInt32
  let x: Double
  var y: Double = 0
}

typealias Scalars = ArraySlice<Unicode.Scalar>

/// A font set at one size.
package struct Font: Equatable {
  let set: FontSet
  /// The em, in pixels.
  package let size: Int

  package init(_ set: FontSet, size: Int) {
    self.set = set
    self.size = max(1, min(size, 1000))
  }

  package static func == (a: Font, b: Font) -> Bool { a.set === b.set && a.size == b.size }

  // The same for every face, so that a fallback never moves a line.
  package var lineHeight: Int { Int(nearest: Double(size) * (size < 12 ? 1.2 : 1.35)) }
  /// From the top of a line; it centres capitals.
  var baseline: Int { Int(nearest: (Double(lineHeight) + Double(size) * 0.72) / 2) }

  package func width(of text: String) -> Int {
    Int(ceilingOf: shape(Array(text.unicodeScalars)[...]).width)
  }

  /// One line of text as glyphs from left to right. `paragraph` decides its direction.
  func shape(_ text: Scalars, paragraph: Scalars? = nil) -> (glyphs: [PlacedGlyph], width: Double) {
    guard !set.faces.isEmpty else { return ([], 0) }
    let paragraph = paragraph ?? text
    if paragraph.contains(where: { $0.needsShaping }), let shaper = ComplexShaper.shared {
      return shaper.shape(text, paragraph: paragraph, font: self)
    }
    var glyphs = [PlacedGlyph]()
    var pen = 0.0
    glyphs.reserveCapacity(text.count)
    for scalar in text where !scalar.isInvisible {
      var (index, id) = set.find(scalar)
      if id == 0 && scalar.isSpace { (index, id) = set.find(" ") }
      let face = set.faces[index]
      if let last = glyphs.last, last.face == index {
        pen += face.kerning(last.id, id) * Double(size)
      }
      glyphs.append(PlacedGlyph(face: index, id: id, x: pen))
      pen += face.advance(of: id) * Double(size)
    }
    return (glyphs, pen)
  }
}

extension Unicode.Scalar {
  /// Combining accents, and the scripts that join, stack or run from right to left.
  var needsShaping: Bool {
    switch value {
    case 0x300...0x36F, 0x590...0x109F, 0x1780...0x18AF, 0xFB1D...0xFDFF, 0xFE70...0xFEFC: true
    default: false
    }
  }

  /// Joiners, direction marks, variation selectors and the soft hyphen.
  var isInvisible: Bool {
    switch value {
    case 0xAD, 0x200B...0x200F, 0x2060...0x2069, 0xFE00...0xFE0F: true
    default: false
    }
  }

  var isSpace: Bool { value == 0xA0 || value == 0x202F || (0x2000...0x200A).contains(value) }
}
