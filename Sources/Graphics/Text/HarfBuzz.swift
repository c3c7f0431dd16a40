import System

/// The HarfBuzz library, which chooses and places the glyphs for a run of text.
final class HarfBuzz {
  typealias Handle = OpaquePointer?
  typealias Destroy = @convention(c) (Handle) -> Void
  /// An `hb_script_t`, which is the four letters of a code of ISO 15924.
  typealias Script = UInt32
  private typealias Unused = UnsafeMutableRawPointer?
  /// A function that returns an array with a record of 32-bit fields for each glyph in a buffer.
  private typealias GetRecords =
    @convention(c) (_ buffer: Handle, _ count: UnsafeMutablePointer<UInt32>) -> UnsafePointer<
      Int32
    >?

  /// Owns the `hb_font_t` for one face.
  final class ShapingFont {
    let raw: Handle
    private let destroy: Destroy

    init(_ raw: Handle, destroy: Destroy) {
      self.raw = raw
      self.destroy = destroy
    }

    deinit {
      destroy(raw)
    }
  }

  /// One glyph of a shaped run. Its lengths are in the face's own units, with y pointing up.
  struct Glyph {
    let id: UInt32
    let advance: Int32
    let xOffset: Int32
    let yOffset: Int32
  }

  /// The values of `hb_direction_t`.
  enum Direction: Int32 {
    case leftToRight = 4
    case rightToLeft = 5
  }

  /// The layout of `hb_glyph_info_t`, counted in 32-bit fields.
  private enum GlyphInfo {
    static let fieldCount = 5
    /// After shaping, this field holds the glyph's ID.
    static let codepoint = 0
  }

  /// The layout of `hb_glyph_position_t`, counted in 32-bit fields.
  private enum GlyphPosition {
    static let fieldCount = 5
    static let xAdvance = 0
    static let xOffset = 2
    static let yOffset = 3
  }

  /// `Zyyy`, `Zinh` and `Zzzz` stand for characters that all scripts share, that take the script of
  /// their neighbour, and that are unknown.
  private static var scriptsOfNone: [Script] { [0x5A79_7979, 0x5A69_6E68, 0x5A7A_7A7A] }
  /// `HB_MEMORY_MODE_READONLY` has HarfBuzz use a font's bytes where they are.
  private static let readOnlyMemory: Int32 = 1

  private let makeBlob:
    @convention(c) (
      _ bytes: UnsafeRawPointer?, _ count: UInt32, _ memoryMode: Int32, _ userData: Unused,
      _ destroy: Unused
    ) -> Handle
  private let makeFace: @convention(c) (_ blob: Handle, _ index: UInt32) -> Handle
  private let makeFont: @convention(c) (_ face: Handle) -> Handle
  private let makeBuffer: @convention(c) () -> Handle
  private let destroyBlob: Destroy
  private let destroyFace: Destroy
  private let destroyFont: Destroy
  private let destroyBuffer: Destroy
  private let addText:
    @convention(c) (
      _ buffer: Handle, _ text: UnsafePointer<UInt32>, _ count: Int32, _ runStart: UInt32,
      _ runCount: Int32
    ) -> Void
  private let setDirection: @convention(c) (_ buffer: Handle, _ direction: Int32) -> Void
  private let setScript: @convention(c) (_ buffer: Handle, _ script: Script) -> Void
  private let getUnicodeFunctions: @convention(c) () -> Handle
  private let getScript: @convention(c) (_ functions: Handle, _ codePoint: UInt32) -> Script
  private let setVariations:
    @convention(c) (_ font: Handle, _ variations: UnsafeRawPointer, _ count: UInt32) -> Void
  private let shapeBuffer:
    @convention(c) (_ font: Handle, _ buffer: Handle, _ features: Unused, _ count: UInt32) -> Void
  private let getGlyphInfos: GetRecords
  private let getGlyphPositions: GetRecords

  /// Loads the library.
  init() throws(Failure) {
    let library = try SharedLibrary("libharfbuzz.so.0")
    makeBlob = try library.function("hb_blob_create")
    makeFace = try library.function("hb_face_create")
    makeFont = try library.function("hb_font_create")
    makeBuffer = try library.function("hb_buffer_create")
    destroyBlob = try library.function("hb_blob_destroy")
    destroyFace = try library.function("hb_face_destroy")
    destroyFont = try library.function("hb_font_destroy")
    destroyBuffer = try library.function("hb_buffer_destroy")
    addText = try library.function("hb_buffer_add_utf32")
    setDirection = try library.function("hb_buffer_set_direction")
    setScript = try library.function("hb_buffer_set_script")
    getUnicodeFunctions = try library.function("hb_unicode_funcs_get_default")
    getScript = try library.function("hb_unicode_script")
    setVariations = try library.function("hb_font_set_variations")
    shapeBuffer = try library.function("hb_shape")
    getGlyphInfos = try library.function("hb_buffer_get_glyph_infos")
    getGlyphPositions = try library.function("hb_buffer_get_glyph_positions")
  }

  /// Returns the script of a character, or nil if it belongs to none in particular.
  func script(of scalar: Unicode.Scalar) -> Script? {
    let script = getScript(getUnicodeFunctions(), scalar.value)
    return HarfBuzz.scriptsOfNone.contains(script) ? nil : script
  }

  /// Shapes the part `run` of `codePoints`, and calls `body` with each glyph from left to right.
  func shape(
    _ codePoints: [UInt32], run: Range<Int>, direction: Direction, script: Script?, face: Face,
    _ body: (Glyph) -> Void
  ) {
    let buffer = makeBuffer()
    defer { destroyBuffer(buffer) }
    addText(buffer, codePoints, Int32(codePoints.count), UInt32(run.lowerBound), Int32(run.count))
    setDirection(buffer, direction.rawValue)
    if let script { setScript(buffer, script) }
    shapeBuffer(font(for: face), buffer, nil, 0)

    var glyphCount: UInt32 = 0
    guard let infos = getGlyphInfos(buffer, &glyphCount) else { return }
    guard let positions = getGlyphPositions(buffer, &glyphCount) else { return }
    for index in 0..<Int(glyphCount) {
      let info = infos + index * GlyphInfo.fieldCount
      let position = positions + index * GlyphPosition.fieldCount
      let glyph = Glyph(
        id: UInt32(bitPattern: info[GlyphInfo.codepoint]),
        advance: position[GlyphPosition.xAdvance],
        xOffset: position[GlyphPosition.xOffset],
        yOffset: position[GlyphPosition.yOffset])
      body(glyph)
    }
  }

  /// Returns the `hb_font_t` for `face`. The font is made on first use, and the face keeps it.
  private func font(for face: Face) -> Handle {
    if let font = face.shapingFont { return font.raw }
    let bytes = face.file.bytes.bytes
    let blob = makeBlob(bytes.baseAddress, UInt32(bytes.count), HarfBuzz.readOnlyMemory, nil, nil)
    let ownFace = makeFace(blob, UInt32(face.file.faceIndex))
    let font = ShapingFont(makeFont(ownFace), destroy: destroyFont)
    if let weight = face.variableWeight {
      // An `hb_variation_t` is a tag and a float.
      setVariations(font.raw, [FontFile.weightTag, Float(weight.rawValue).bitPattern], 1)
    }
    face.shapingFont = font
    destroyFace(ownFace)
    destroyBlob(blob)
    return font.raw
  }
}
