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

/// One font file, opened with FreeType.
package final class Face {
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

  private var library: FT_Library?
  private let raw: FT_Face
  /// The mapping that holds `bytes`, or nil for a built-in font.
  private let file: Mapping?
  let bytes: UnsafeRawBufferPointer
  /// The size in pixels that FreeType was last set to.
  private var currentSize = 0
  /// HarfBuzz's view of this face, which is made when it is first needed.
  var shapingFont: HarfBuzz.ShapingFont?

  private init(_ bytes: UnsafeRawBufferPointer, file: Mapping?, name: String) throws(Failure) {
    var library: FT_Library?
    let hasLibrary = FT_Init_FreeType(&library) == FT_Err_Ok
    guard hasLibrary, let face = Face.openScalableFace(in: bytes, library: library) else {
      FT_Done_FreeType(library)
      throw Failure("\(name) is broken, or is not a TrueType or OpenType font")
    }
    self.library = library
    raw = face
    self.file = file
    self.bytes = bytes
  }

  deinit {
    shapingFont = nil
    FT_Done_FreeType(library)
  }

  /// Opens the font in `file`. Errors call the file `name`.
  package convenience init(_ file: Mapping, name: String) throws(Failure) {
    try self.init(file.bytes, file: file, name: name)
    guard hasCharacters(), canLoadLastGlyph() else {
      throw Failure("\(name) is a broken font: it is cut off, or has no Unicode characters")
    }
  }

  /// Opens one of the fonts that are part of the program, or returns nil if FreeType cannot.
  static func builtIn(bold: Bool) -> Face? {
    let font = bold ? vitrine_bold_font() : vitrine_regular_font()
    let bytes = UnsafeRawBufferPointer(start: font.bytes, count: font.count)
    return try? Face(bytes, file: nil, name: "")
  }

  /// Opens the first face in a file. Returns nil if the file is broken or has no outlines.
  private static func openScalableFace(in bytes: UnsafeRawBufferPointer, library: FT_Library?)
    -> FT_Face?
  {
    var face: FT_Face?
    let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    let error = FT_New_Memory_Face(library, start, bytes.count, 0, &face)
    guard error == FT_Err_Ok, let face else { return nil }
    guard shim_is_scalable(face) != 0, face.pointee.units_per_EM > 0 else { return nil }
    return face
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

  /// Returns what to add to the distance between two neighbouring glyphs, in ems.
  func kerning(_ left: UInt32, _ right: UInt32) -> Double {
    var vector = FT_Vector()
    FT_Get_Kerning(raw, left, right, FT_KERNING_UNSCALED.rawValue, &vector)
    return Double(vector.x) / unitsPerEm
  }

  /// Rasterises a glyph with an em of `size` pixels, moved to the right by `quarterPixels`.
  /// Returns nil for a glyph that is blank or broken.
  func render(_ glyph: UInt32, size: Int, quarterPixels: Int) -> GlyphBitmap? {
    if size != currentSize {
      FT_Set_Pixel_Sizes(raw, 0, FT_UInt(size))
      currentSize = size
    }
    let flags = size < Face.smallestUnhintedSize ? shim_load_hinted : shim_load_plain
    let loadError = FT_Load_Glyph(raw, glyph, flags)
    guard loadError == FT_Err_Ok, let slot = raw.pointee.glyph else { return nil }

    let metrics = slot.pointee.metrics
    let longerSide = max(metrics.width, metrics.height) / Face.unitsPerPixel
    guard longerSide <= size * Face.largestGlyphInEms else { return nil }

    FT_Outline_Translate(&slot.pointee.outline, quarterPixels * Face.unitsPerQuarterPixel, 0)
    let renderError = FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL)
    let bitmap = slot.pointee.bitmap
    guard renderError == FT_Err_Ok, let levels = bitmap.buffer else { return nil }

    let mask = Image(maskOf: Size(Int(bitmap.width), Int(bitmap.rows)))
    for y in 0..<mask.size.height {
      mask.bytes(row: y).update(from: levels + y * Int(bitmap.pitch), count: mask.size.width)
    }
    return GlyphBitmap(mask: mask, left: slot.pointee.bitmap_left, top: slot.pointee.bitmap_top)
  }
}
