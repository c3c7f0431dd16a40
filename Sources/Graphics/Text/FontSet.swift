import System

/// Faces in the order in which they are tried for each character, and a cache of their glyphs.
package final class FontSet {
  private struct CacheSlot {
    /// The key of the glyph in the slot. No glyph has the initial key.
    var key: UInt64 = .max
    var bitmap: GlyphBitmap?
  }

  /// A glyph takes the one slot that its key picks, which bounds the cache with no bookkeeping.
  private static let slotCount = 251
  /// Glyphs of this size in pixels or more count as large. They are placed on whole pixels, since
  /// they need no finer placing.
  private static let smallestLargeSize = 48
  /// Large glyphs use only this many slots, because they are few and would make the cache large.
  private static let slotCountForLargeGlyphs = 61
  private static let quartersPerPixel = 4

  let faces: [Face]
  private var cache = [CacheSlot](repeating: CacheSlot(), count: FontSet.slotCount)

  /// Makes a set of `faces`, followed by the built-in font of this weight.
  package init(_ faces: [Face], weight: Face.Weight) {
    self.faces = faces + [Face.builtIn(weight)].compactMap { $0 }
  }

  /// Returns the characters of `text` that would be drawn as boxes.
  package func missingCharacters(in text: String) -> [Unicode.Scalar] {
    text.composedScalars.filter { scalar in
      let needsGlyph = scalar > " " && !scalar.isInvisible && !scalar.isSpecialSpace
      return needsGlyph && find(scalar).glyph == Face.missingGlyph
    }
  }

  /// Finds a character in the first face that has it. If none has, the last face draws a box.
  func find(_ scalar: Unicode.Scalar) -> (faceIndex: Int, glyph: UInt32) {
    for index in faces.indices {
      let glyph = faces[index].glyph(for: scalar)
      if glyph != Face.missingGlyph { return (index, glyph) }
    }
    return (faces.count - 1, Face.missingGlyph)
  }

  /// Returns a glyph's bitmap and the whole pixel to put its origin at, or nil for a blank glyph.
  ///
  /// A small glyph is placed to a quarter of a pixel. For example, a glyph at x = 10.3 gets a
  /// bitmap that is moved right by one quarter, to be drawn at x = 10.
  func bitmap(of glyph: PlacedGlyph, in font: Font) -> (bitmap: GlyphBitmap, x: Int)? {
    let size = font.size
    let isLarge = size >= FontSet.smallestLargeSize
    let xInQuarters =
      isLarge || font.isOneBit
      ? Int(nearest: glyph.x) * FontSet.quartersPerPixel
      : Int(nearest: glyph.x * Double(FontSet.quartersPerPixel))
    // Unlike a division, the shift rounds a negative x down too.
    let wholePixels = xInQuarters >> 2
    let quarterPixels = xInQuarters & 3

    let key = FontSet.key(of: glyph, in: font, quarterPixels: quarterPixels)
    let usableSlots = isLarge ? FontSet.slotCountForLargeGlyphs : FontSet.slotCount
    let slot = Int(key % UInt64(usableSlots))
    if cache[slot].key != key {
      let face = faces[glyph.faceIndex]
      var bitmap = face.render(
        glyph.id, size: size, quarterPixels: quarterPixels, isOneBit: font.isOneBit)
      // A full stop that is narrower than a pixel can fall between two.
      if bitmap == nil && font.isOneBit {
        bitmap = face.render(glyph.id, size: size, quarterPixels: 2, isOneBit: true)
      }
      cache[slot] = CacheSlot(key: key, bitmap: bitmap)
    }
    guard let bitmap = cache[slot].bitmap else { return nil }
    return (bitmap, wholePixels)
  }

  /// Packs all that a bitmap depends on into one number. From the top down, the face has 16 bits,
  /// whether it is for one bit 1, the size 13, the glyph's ID 32, and the quarter pixels 2.
  private static func key(of glyph: PlacedGlyph, in font: Font, quarterPixels: Int) -> UInt64 {
    let faceField = UInt64(glyph.faceIndex) << 48
    let oneBitField: UInt64 = font.isOneBit ? 1 << 47 : 0
    let sizeField = UInt64(font.size) << 34
    let idField = UInt64(glyph.id) << 2
    return faceField | oneBitField | sizeField | idField | UInt64(quarterPixels)
  }
}
