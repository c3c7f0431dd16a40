import CAssets
import CFreeType
import System

/// A rasterised glyph.
struct GlyphBitmap {
  let mask: Image
  /// How many pixels the mask's left edge lies to the right of the glyph's origin.
  let left: Int32
  /// How many pixels the mask's top edge lies above the glyph's origin.
  let top: Int32

  /// The mask's place when the glyph's origin is at (0, 0).
  var frame: Rect { Rect(mask.size, x: Int(left), y: -Int(top)) }
}

/// One face at one weight, which measures and rasterises glyphs.
package final class Face {
  /// The weights that vitrine uses, with the numbers that OpenType gives them.
  package enum Weight: Int {
    case regular = 400
    case semiBold = 600
  }

  /// The ID that stands for a character which a face lacks. The glyph with this ID is a box.
  static let missingGlyph: UInt32 = 0

  /// Text below this size in pixels is hinted, or its horizontal strokes would blur away.
  private static let smallestUnhintedSize = 20
  /// A glyph that is wider or higher than this many ems is not drawn, because a broken font can
  /// claim any size.
  private static let largestGlyphInEms = 12
  /// FreeType measures scaled outlines in 64ths of a pixel.
  private static let unitsPerPixel = 64
  private static let unitsPerQuarterPixel = 16

  let file: FontFile
  /// The weight that a variable font has been set to, or nil for any other font.
  package let variableWeight: Weight?
  /// The size in pixels that FreeType was last set to.
  private var currentSize = 0
  /// This is made when the first text needs it, since most faces of a set are only fallbacks.
  private(set) lazy var shaper = Shaper(file, weight: variableWeight?.rawValue)

  private var raw: FT_Face { file.raw }

  private init(_ file: FontFile, weight: Weight) {
    self.file = file
    variableWeight = file.setWeight(weight.rawValue) ? weight : nil
  }

  /// Opens a font. `face` is a number or a name within a collection, and errors call the file
  /// `name`.
  package convenience init(_ data: Mapping, face: String?, weight: Weight, name: String)
    throws(Failure)
  {
    self.init(try FontFile(data.bytes, in: data, face: face, name: name), weight: weight)
    guard hasCharacters(), canLoadLastGlyph() else {
      throw Failure("\(name) is a broken font: it is cut off, or has no Unicode characters")
    }
  }

  /// Opens one of the fonts that are part of the program, or returns nil if FreeType cannot.
  static func builtIn(_ weight: Weight) -> Face? {
    let font = weight == .semiBold ? vitrine_bold_font() : vitrine_regular_font()
    let bytes = UnsafeRawBufferPointer(start: font.bytes, count: font.count)
    guard let file = try? FontFile(bytes, in: nil, face: nil, name: "") else { return nil }
    return Face(file, weight: weight)
  }

  private func hasCharacters() -> Bool {
    var firstGlyph: FT_UInt = 0
    _ = FT_Get_First_Char(raw, &firstGlyph)
    return firstGlyph != Face.missingGlyph
  }

  /// Returns false for a file that is cut off. FreeType opens such a font, and then draws nothing.
  private func canLoadLastGlyph() -> Bool {
    let lastGlyph = FT_UInt(clamping: raw.pointee.num_glyphs - 1)
    return FT_Load_Glyph(raw, lastGlyph, FT_Int32(FT_LOAD_NO_SCALE)) == FT_Err_Ok
  }

  /// How many of the font's own units make one em.
  var unitsPerEm: Double { Double(raw.pointee.units_per_EM) }

  /// Returns the ID of a character's glyph, or `missingGlyph` if the face lacks the character.
  func glyph(for scalar: Unicode.Scalar) -> UInt32 {
    FT_Get_Char_Index(raw, FT_ULong(scalar.value))
  }

  /// Returns the distance from a glyph's origin to the next glyph's, in ems.
  func advance(of glyph: UInt32) -> Double {
    var advance: FT_Fixed = 0
    FT_Get_Advance(raw, glyph, FT_Int32(FT_LOAD_NO_SCALE), &advance)
    return Double(advance) / unitsPerEm
  }

  /// Rasterises a glyph with an em of `size` pixels, moved to the right by `quarterPixels`.
  /// Returns nil for a glyph that is blank or broken.
  func render(_ glyph: UInt32, size: Int, quarterPixels: Int, isOneBit: Bool) -> GlyphBitmap? {
    let smoothFlags = size < Face.smallestUnhintedSize ? shim_load_hinted : shim_load_plain
    guard let slot = load(glyph, size: size, flags: isOneBit ? shim_load_one_bit : smoothFlags)
    else { return nil }

    FT_Outline_Translate(&slot.pointee.outline, quarterPixels * Face.unitsPerQuarterPixel, 0)
    let renderError = FT_Render_Glyph(slot, isOneBit ? FT_RENDER_MODE_MONO : FT_RENDER_MODE_NORMAL)
    let bitmap = slot.pointee.bitmap
    guard renderError == FT_Err_Ok, let levels = bitmap.buffer else { return nil }

    if isOneBit { return Face.unpack(oneBitGlyphIn: slot.pointee) }

    let mask = Image(maskOf: Size(Int(bitmap.width), Int(bitmap.rows)))
    for y in 0..<mask.size.height {
      mask.bytes(row: y).update(from: levels + y * Int(bitmap.pitch), count: mask.size.width)
    }
    return GlyphBitmap(mask: mask, left: slot.pointee.bitmap_left, top: slot.pointee.bitmap_top)
  }

  /// Makes a mask of a glyph that has eight pixels to a byte, without its blank columns at the
  /// sides.
  private static func unpack(oneBitGlyphIn slot: FT_GlyphSlotRec) -> GlyphBitmap? {
    let bitmap = slot.bitmap
    let rows = 0..<Int(bitmap.rows)
    func isSet(_ x: Int, _ y: Int) -> Bool {
      let highestBit: UInt8 = 0x80
      return (bitmap.buffer[y * Int(bitmap.pitch) + x / 8] << (x % 8)) & highestBit != 0
    }
    let columns = (0..<Int(bitmap.width)).filter { x in rows.contains { isSet(x, $0) } }
    guard let left = columns.first, let right = columns.last else { return nil }
    let mask = Image(maskOf: Size(right - left + 1, rows.count))
    for y in rows {
      for x in columns where isSet(x, y) { mask.bytes(row: y)[x - left] = .max }
    }
    return GlyphBitmap(mask: mask, left: slot.bitmap_left + Int32(left), top: slot.bitmap_top)
  }

  private func load(_ glyph: UInt32, size: Int, flags: FT_Int32) -> FT_GlyphSlot? {
    if size != currentSize {
      FT_Set_Pixel_Sizes(raw, 0, FT_UInt(size))
      currentSize = size
    }
    guard FT_Load_Glyph(raw, glyph, flags) == FT_Err_Ok, let slot = raw.pointee.glyph else {
      return nil
    }
    let metrics = slot.pointee.metrics
    let longerSide = max(metrics.width, metrics.height) / Face.unitsPerPixel
    return longerSide <= size * Face.largestGlyphInEms ? slot : nil
  }
}
