import System

/// HarfBuzz's font for one face.
final class ShapingFont {
  let raw: OpaquePointer?
  private let destroy: ComplexShaper.Destroy

  init(_ raw: OpaquePointer?, destroy: ComplexShaper.Destroy) {
    self.raw = raw
    self.destroy = destroy
  }

  deinit { destroy(raw) }
}

/// Orders text with FriBidi and shapes it with HarfBuzz. Both are loaded when the first text
/// needs them, since most screens never do.
final class ComplexShaper {
  typealias Handle = OpaquePointer?
  typealias Destroy = @convention(c) (Handle) -> Void
  private typealias Opaque = UnsafeMutableRawPointer?
  /// Gives `hb_glyph_info_t` or `hb_glyph_position_t`, each five 32-bit fields a glyph.
  private typealias Results =
    @convention(c) (Handle, UnsafeMutablePointer<UInt32>) -> UnsafePointer<Int32>?

  private struct Run {
    var range: Range<Int>
    let level: Int8
    let face: Int
    var script: UInt32
  }

  nonisolated(unsafe) static let shared: ComplexShaper? = {
    do throws(Failure) { return try ComplexShaper() } catch {
      warn("cannot join or order this text: \(error.message)")
      return nil
    }
  }()

  private let findLevels:
    @convention(c) (
      UnsafePointer<UInt32>, Int32, UnsafeMutablePointer<UInt32>, Opaque, Opaque, Opaque,
      UnsafeMutablePointer<Int8>
    ) -> Int8
  private let makeBlob: @convention(c) (UnsafeRawPointer?, UInt32, Int32, Opaque, Opaque) -> Handle
  private let makeFace: @convention(c) (Handle, UInt32) -> Handle
  private let makeFont: @convention(c) (Handle) -> Handle
  private let makeBuffer: @convention(c) () -> Handle
  private let destroyBlob: Destroy
  private let destroyFace: Destroy
  private let destroyFont: Destroy
  private let destroyBuffer: Destroy
  private let addText: @convention(c) (Handle, UnsafePointer<UInt32>, Int32, UInt32, Int32) -> Void
  private let setDirection: @convention(c) (Handle, Int32) -> Void
  private let guessScript: @convention(c) (Handle) -> Void
  private let shapeBuffer: @convention(c) (Handle, Handle, Opaque, UInt32) -> Void
  private let glyphs: Results
  private let positions: Results

  private init() throws(Failure) {
    findLevels = try SharedLibrary("libfribidi.so.0").function("fribidi_log2vis")
    let harfBuzz = try SharedLibrary("libharfbuzz.so.0")
    makeBlob = try harfBuzz.function("hb_blob_create")
    makeFace = try harfBuzz.function("hb_face_create")
    makeFont = try harfBuzz.function("hb_font_create")
    makeBuffer = try harfBuzz.function("hb_buffer_create")
    destroyBlob = try harfBuzz.function("hb_blob_destroy")
    destroyFace = try harfBuzz.function("hb_face_destroy")
    destroyFont = try harfBuzz.function("hb_font_destroy")
    destroyBuffer = try harfBuzz.function("hb_buffer_destroy")
    addText = try harfBuzz.function("hb_buffer_add_utf32")
    setDirection = try harfBuzz.function("hb_buffer_set_direction")
    guessScript = try harfBuzz.function("hb_buffer_guess_segment_properties")
    shapeBuffer = try harfBuzz.function("hb_shape")
    glyphs = try harfBuzz.function("hb_buffer_get_glyph_infos")
    positions = try harfBuzz.function("hb_buffer_get_glyph_positions")
  }

  func shape(_ text: Scalars, paragraph: Scalars, font: Font) -> (
    glyphs: [PlacedGlyph], width: Double
  ) {
    // FRIBIDI_PAR_ON: the first call replaces it with the direction of the first strong letter.
    var direction: UInt32 = 0x40
    _ = levels(of: paragraph.map { $0.value }, direction: &direction)
    let codes = text.map { $0.value }
    let runs = runs(of: Array(text), levels: levels(of: codes, direction: &direction), in: font.set)
    var placed = [PlacedGlyph]()
    var pen = 0.0
    for run in inVisualOrder(runs) {
      let face = font.set.faces[run.face]
      let buffer = makeBuffer()
      let scale = Double(font.size) / face.unitsPerEm
      defer { destroyBuffer(buffer) }
      addText(
        buffer, codes, Int32(codes.count), UInt32(run.range.lowerBound), Int32(run.range.count))
      // HB_DIRECTION_LTR and HB_DIRECTION_RTL.
      setDirection(buffer, run.level % 2 == 0 ? 4 : 5)
      guessScript(buffer)
      shapeBuffer(shapingFont(of: face), buffer, nil, 0)
      var count: UInt32 = 0
      guard let ids = glyphs(buffer, &count), let places = positions(buffer, &count) else {
        continue
      }
      for index in stride(from: 0, to: Int(count) * 5, by: 5) {
        placed.append(
          PlacedGlyph(
            face: run.face, id: UInt32(bitPattern: ids[index]),
            x: pen + Double(places[index + 2]) * scale, y: -Double(places[index + 3]) * scale))
        pen += Double(places[index]) * scale
      }
    }
    return (placed, pen)
  }

  private func levels(of codes: [UInt32], direction: inout UInt32) -> [Int8] {
    var levels = [Int8](repeating: 0, count: codes.count)
    _ = findLevels(codes, Int32(codes.count), &direction, nil, nil, nil, &levels)
    return levels
  }

  /// Stretches of one direction, face and script.
  private func runs(of text: [Unicode.Scalar], levels: [Int8], in set: FontSet) -> [Run] {
    var runs: [Run] = []
    for (index, scalar) in text.enumerated() {
      let isAccent = (0x300...0x36F).contains(scalar.value)
      // Each of these scripts has a Unicode block of 128, near enough for telling them apart.
      let script = scalar.needsShaping && !isAccent ? scalar.value >> 7 : 0
      let face = set.find(scalar).face
      if let last = runs.last, last.level == levels[index],
        isAccent || scalar.isInvisible
          || (last.face == face && (script == 0 || last.script == 0 || last.script == script))
      {
        runs[runs.count - 1].range = last.range.lowerBound..<index + 1
        if script != 0 { runs[runs.count - 1].script = script }
      } else {
        runs.append(Run(range: index..<index + 1, level: levels[index], face: face, script: script))
      }
    }
    return runs
  }

  /// Rule L2 of the Unicode bidirectional algorithm.
  private func inVisualOrder(_ logical: [Run]) -> [Run] {
    var runs = logical
    for level in stride(from: runs.map { $0.level }.max() ?? 0, to: 0, by: -1) {
      var start = 0
      while let first = runs[start...].firstIndex(where: { $0.level >= level }) {
        start = runs[first...].firstIndex { $0.level < level } ?? runs.count
        runs[first..<start].reverse()
      }
    }
    return runs
  }

  private func shapingFont(of face: Face) -> Handle {
    if let font = face.shapingFont { return font.raw }
    // 1 is HB_MEMORY_MODE_READONLY.
    let blob = makeBlob(face.bytes.baseAddress, UInt32(face.bytes.count), 1, nil, nil)
    let shapingFace = makeFace(blob, 0)
    face.shapingFont = ShapingFont(makeFont(shapingFace), destroy: destroyFont)
    destroyFace(shapingFace)
    destroyBlob(blob)
    return face.shapingFont?.raw
  }
}
