import CHarfBuzz

/// HarfBuzz's view of one face, which chooses and places the glyphs for a run of text.
final class Shaper {
  /// One glyph of a shaped run. Its lengths are in the face's own units, with y pointing up.
  struct Glyph {
    let id: UInt32
    let place: hb_glyph_position_t
  }

  /// Plain text is drawn letter for letter. With these features, a font may make an arrow of the `->`
  /// in a tool's message, or a multiplication sign of the `x` in a checksum.
  private static let withoutLigatures = ["liga", "clig", "calt"].map { (name: String) in
    hb_feature_t(tag: hb_tag_from_string(name, -1), value: 0, start: 0, end: .max)
  }

  private let font: OpaquePointer?
  /// HarfBuzz reads the font's bytes where they are.
  private let file: FontFile

  /// `weight` is for a variable font.
  init(_ file: FontFile, weight: Int?) {
    self.file = file
    let bytes = file.bytes.bytes
    let blob = hb_blob_create(
      bytes.baseAddress?.assumingMemoryBound(to: CChar.self), UInt32(bytes.count),
      HB_MEMORY_MODE_READONLY, nil, nil)
    let face = hb_face_create(blob, UInt32(file.faceIndex))
    font = hb_font_create(face)
    hb_face_destroy(face)
    hb_blob_destroy(blob)
    if let weight {
      hb_font_set_variations(
        font, [hb_variation_t(tag: FontFile.weightTag, value: Float(weight))], 1)
    }
  }

  deinit { hb_font_destroy(font) }

  /// Shapes one run of `codePoints`, and calls `body` with each glyph from left to right.
  func shape(_ run: TextRun, of codePoints: [UInt32], isPlain: Bool, _ body: (Glyph) -> Void) {
    let buffer = hb_buffer_create()
    defer { hb_buffer_destroy(buffer) }
    hb_buffer_add_utf32(
      buffer, codePoints, Int32(codePoints.count), UInt32(run.range.lowerBound),
      Int32(run.range.count))
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES)
    hb_buffer_set_direction(buffer, run.direction)
    if let script = run.script { hb_buffer_set_script(buffer, script) }
    let features = isPlain ? Shaper.withoutLigatures : []
    hb_shape(font, buffer, features, UInt32(features.count))

    var count: UInt32 = 0
    guard let infos = hb_buffer_get_glyph_infos(buffer, &count),
      let places = hb_buffer_get_glyph_positions(buffer, &count)
    else { return }
    // After shaping, the field for the code point holds the glyph's ID.
    for index in 0..<Int(count) { body(Glyph(id: infos[index].codepoint, place: places[index])) }
  }
}
