import CFreeType
import System

/// One face of a font file, opened with FreeType.
final class FontFile {
  /// A file's faces are searched for a name only up to this number.
  private static let mostFaces = 256

  /// The letters `wght`, which name the axis of weight in a variable font.
  static let weightTag: UInt32 = 0x7767_6874

  let raw: FT_Face
  private var library: FT_Library?
  /// The mapping that FreeType reads, or nil for a built-in font.
  private let mapping: Mapping?

  /// Opens a face that has outlines.
  ///
  /// - Parameters:
  ///   - face: The face's number or name, or nil for the first one.
  ///   - name: What errors call the file.
  init(_ bytes: UnsafeRawBufferPointer, in mapping: Mapping?, face: String?, name: String)
    throws(Failure)
  {
    var library: FT_Library?
    FT_Init_FreeType(&library)
    do {
      raw = try FontFile.open(face, in: bytes, library: library, name: name)
    } catch {
      FT_Done_FreeType(library)
      throw error
    }
    self.library = library
    self.mapping = mapping
  }

  deinit { FT_Done_FreeType(library) }

  /// The font as a plain OpenType file or collection. FreeType has unpacked a WOFF into this form.
  var bytes: ByteView {
    let stream = raw.pointee.stream.pointee
    let bytes = UnsafeRawBufferPointer(start: stream.base, count: Int(clamping: stream.size))
    return ByteView(bytes, .bigEndian)
  }

  /// The number of the face within `bytes`.
  var faceIndex: Int {
    bytes.has("ttcf") ? Int(UInt16(truncatingIfNeeded: raw.pointee.face_index)) : 0
  }

  /// Sets the weight of a variable font, and returns whether the font has that axis.
  func setWeight(_ weight: Int) -> Bool {
    let weightTag = FT_ULong(FontFile.weightTag)
    let fixedOne = 0x10000
    var description: UnsafeMutablePointer<FT_MM_Var>?
    guard FT_Get_MM_Var(raw, &description) == FT_Err_Ok, let description else { return false }
    defer { FT_Done_MM_Var(library, description) }
    let axes = UnsafeBufferPointer(
      start: description.pointee.axis, count: Int(description.pointee.num_axis))
    guard axes.contains(where: { $0.tag == weightTag }) else { return false }
    var values = axes.map { $0.tag == weightTag ? FT_Fixed(weight * fixedOne) : $0.def }
    return FT_Set_Var_Design_Coordinates(raw, FT_UInt(values.count), &values) == FT_Err_Ok
  }

  private static func open(
    _ wanted: String?, in bytes: UnsafeRawBufferPointer, library: FT_Library?, name: String
  ) throws(Failure) -> FT_Face {
    func face(at index: Int) -> FT_Face? {
      var face: FT_Face?
      let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
      return FT_New_Memory_Face(library, start, bytes.count, index, &face) == FT_Err_Ok ? face : nil
    }
    guard let first = face(at: 0) else {
      throw Failure("\(name) \(complaint(aboutUnreadable: ByteView(bytes, .bigEndian)))")
    }
    guard shim_is_scalable(first) != 0, first.pointee.units_per_EM > 0 else {
      if shim_has_color(first) != 0 { throw Failure("\(name) \(complaint(aboutKind: "colour"))") }
      let hasBitmaps = first.pointee.num_fixed_sizes > 0
      throw Failure("\(name) \(hasBitmaps ? complaint(aboutKind: "bitmap") : "is a broken font")")
    }
    guard let wanted else { return first }

    var choices: [String] = []
    for index in 0..<min(first.pointee.num_faces, mostFaces) {
      guard let candidate = face(at: index), candidate.pointee.units_per_EM > 0 else { continue }
      let family = candidate.pointee.family_name.map { String(cString: $0) } ?? ""
      let style = candidate.pointee.style_name.map { String(cString: $0) } ?? ""
      let names = ["\(index)", family, "\(family) \(style)"]
      if names.contains(where: { $0.asciiLowercased == wanted.asciiLowercased }) {
        return candidate
      }
      choices.append("\(index) (\(family) \(style))")
      FT_Done_Face(candidate)
    }
    throw Failure(
      "\(name) has no face '\(wanted.abridged())'; it has " + choices.joined(separator: ", "))
  }

  private static func complaint(aboutKind kind: String) -> String {
    "is a \(kind) font; vitrine needs a TrueType or OpenType font with outlines"
  }

  private static func complaint(aboutUnreadable file: ByteView) -> String {
    // These start the two versions of the console's fonts, and gzip, in which such fonts are kept.
    let bitmapStarts = [0x3604, 0x72B5, 0x1F8B]
    let isX11Font = file.has("fcp", at: 1) || file.has("STARTFONT")
    if isX11Font || bitmapStarts.contains(file.unsigned16(at: 0)) {
      return complaint(aboutKind: "bitmap")
    }
    if file.has("wOF2") { return "is a WOFF2 font; make a plain one of it with woff2_decompress" }
    return "is broken, or is not a TrueType or OpenType font"
  }
}
