/// Faces in the order that they are tried for each character, and a cache of their glyphs.
package final class FontSet {
  private struct Entry {
    var key: UInt64 = .max
    var bitmap: GlyphBitmap?
  }

  /// A glyph takes the one slot that its key picks, which bounds the cache with no bookkeeping.
  private static let slots = 251
  /// Larger glyphs are few and would make the cache large. They also need no finer placing.
  private static let largeSize = 48

  let faces: [Face]
  private var cache = [Entry](repeating: Entry(), count: FontSet.slots)

  /// The built-in font comes after `faces`.
  package init(_ faces: [Face], bold: Bool) {
    self.faces = faces + [Face.builtIn(bold: bold)].compactMap { $0 }
  }

  /// The first face that has it, or else the last, which draws a box.
  func find(_ scalar: Unicode.Scalar) -> (face: Int, glyph: UInt32) {
    for index in faces.indices {
      let glyph = faces[index].glyph(for: scalar)
      if glyph != 0 { return (index, glyph) }
    }
    return (faces.count - 1, 0)
  }

  /// The glyph's bitmap, and the whole pixel that it is drawn from.
  func bitmap(of glyph: PlacedGlyph, size: Int) -> (bitmap: GlyphBitmap, x: Int)? {
    let isLarge = size >= FontSet.largeSize
    let quarters = isLarge ? Int(nearest: glyph.x) * 4 : Int(nearest: glyph.x * 4)
    let key =
      UInt64(glyph.face) << 48 | UInt64(size) << 34 | UInt64(glyph.id) << 2 | UInt64(quarters & 3)
    let slot = Int(key % UInt64(isLarge ? 61 : FontSet.slots))
    if cache[slot].key != key {
      cache[slot] = Entry(
        key: key, bitmap: faces[glyph.face].render(glyph.id, size: size, quarters: quarters & 3))
    }
    return cache[slot].bitmap.map { ($0, quarters >> 2) }
  }
}
