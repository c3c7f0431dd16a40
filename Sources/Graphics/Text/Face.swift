import CAssets
import CFreeType
import System

/// A glyph's coverage, and where that lies from the glyph's origin.
struct GlyphBitmap {
  let mask: Image
  let left: Int32
  let top: Int32

  var frame: Rect { Rect(mask.size, x: Int(left), y: -Int(top)) }
}

/// One font file.
package final class Face {
  /// Below this size text is hinted, or its horizontal strokes would blur away.
  private static let hintedBelow = 20

  private var library: FT_Library?
  private let raw: FT_Face
  private let file: Mapping?
  let bytes: UnsafeRawBufferPointer
  private var currentSize = 0
  /// HarfBuzz's view of it, made when first needed.
  var shapingFont: ShapingFont?

  private init(_ bytes: UnsafeRawBufferPointer, file: Mapping?, name: String) throws(Failure) {
    var library: FT_Library?
    var face: FT_Face?
    let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    guard FT_Init_FreeType(&library) == 0,
      FT_New_Memory_Face(library, start, bytes.count, 0, &face) == 0,
      let face, shim_is_scalable(face) != 0, face.pointee.units_per_EM > 0
    else {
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

  package convenience init(_ file: Mapping, name: String) throws(Failure) {
    try self.init(file.bytes, file: file, name: name)
    // FreeType opens a font whose end is missing, and then draws nothing from it.
    var code: FT_UInt = 0
    _ = FT_Get_First_Char(raw, &code)
    let last = FT_UInt(clamping: raw.pointee.num_glyphs - 1)
    guard code != 0, FT_Load_Glyph(raw, last, FT_Int32(FT_LOAD_NO_SCALE)) == 0 else {
      throw Failure("\(name) is a broken font: it is cut off, or has no Unicode characters")
    }
  }

  static func builtIn(bold: Bool) -> Face? {
    let font = bold ? vitrine_bold_font() : vitrine_regular_font()
    return try? Face(
      UnsafeRawBufferPointer(start: font.bytes, count: font.count), file: nil, name: "")
  }

  var unitsPerEm: Double { Double(raw.pointee.units_per_EM) }

  /// 0 where the face lacks it.
  func glyph(for scalar: Unicode.Scalar) -> UInt32 {
    FT_Get_Char_Index(raw, FT_ULong(scalar.value))
  }

  /// In ems.
  func advance(of glyph: UInt32) -> Double {
    var advance: FT_Fixed = 0
    FT_Get_Advance(raw, glyph, FT_Int32(FT_LOAD_NO_SCALE), &advance)
    return Double(advance) / unitsPerEm
  }

  /// In ems.
  func kerning(_ left: UInt32, _ right: UInt32) -> Double {
    var vector = FT_Vector()
    FT_Get_Kerning(raw, left, right, FT_KERNING_UNSCALED.rawValue, &vector)
    return Double(vector.x) / unitsPerEm
  }

  /// The glyph with its origin at (0, 0), moved right by `quarters` of a pixel. Nil for a blank.
  func render(_ glyph: UInt32, size: Int, quarters: Int) -> GlyphBitmap? {
    if size != currentSize { FT_Set_Pixel_Sizes(raw, 0, FT_UInt(size)) }
    currentSize = size
    let flags = size < Face.hintedBelow ? shim_load_hinted : shim_load_plain
    guard FT_Load_Glyph(raw, glyph, flags) == 0, let slot = raw.pointee.glyph else { return nil }
    // A broken font can claim any size.
    let metrics = slot.pointee.metrics
    guard max(metrics.width, metrics.height) / 64 <= size * 12 else { return nil }
    FT_Outline_Translate(&slot.pointee.outline, quarters * 16, 0)
    guard FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) == 0, let levels = slot.pointee.bitmap.buffer
    else { return nil }
    let bitmap = slot.pointee.bitmap
    let image = Image(maskOf: Size(Int(bitmap.width), Int(bitmap.rows)))
    for y in 0..<image.size.height {
      image.bytes(row: y).update(from: levels + y * Int(bitmap.pitch), count: image.size.width)
    }
    return GlyphBitmap(mask: image, left: slot.pointee.bitmap_left, top: slot.pointee.bitmap_top)
  }
}
