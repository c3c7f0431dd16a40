import System

/// What the headers of a BMP file say.
struct BMPHeader {
  enum Compression: Int {
    case none = 0
    case runsOfBytes = 1
    case runsOfNibbles = 2
    case masks = 3
    case masksWithAlpha = 6
  }

  /// The offsets of the fields from the start of the file.
  private enum Field {
    static let pixelStart = 10
    /// The second header starts with its own size, which tells its version.
    static let headerSize = 14
    static let width = 18
    static let height = 22
    static let depth = 28
    static let compression = 30
    static let masks = 54
    static let colorSpace = 70
    /// This offset counts from the start of the second header.
    static let profileStart = 126
    static let profileLength = 130
    // The oldest version, from OS/2, has sizes of 16 bits and nothing after the depth.
    static let oldHeight = 20
    static let oldDepth = 24
  }

  private static let sizeOfOldHeader = 12
  private static let smallestHeaderWithAlpha = 56
  private static let smallestHeaderWithProfile = 124
  private static let deepestPalette = 8
  private static let sizeOfMask = 4

  let size: Size
  let isBottomUp: Bool
  /// The bits of one pixel.
  let depth: Int
  let compression: Compression
  let pixelStart: Int
  /// The colours that a pixel picks from. A picture with more than 8 bits to a pixel has none.
  private(set) var palette: [RGBA] = []
  /// Which bits of a deeper pixel are red, green, blue and alpha.
  private(set) var masks = SIMD4<UInt32>.zero

  init(_ file: ByteView, name: String) throws(Failure) {
    let headerSize = file.length(at: Field.headerSize)
    let headerEnd = Field.headerSize + headerSize
    pixelStart = file.length(at: Field.pixelStart)
    guard headerSize >= BMPHeader.sizeOfOldHeader, headerEnd <= pixelStart, pixelStart < file.count
    else { throw Failure("\(name) is a broken BMP: its header is damaged or cut off") }

    let isOld = headerSize == BMPHeader.sizeOfOldHeader
    let width = isOld ? file.unsigned16(at: Field.width) : file.signed32(at: Field.width)
    let height = isOld ? file.unsigned16(at: Field.oldHeight) : file.signed32(at: Field.height)
    size = Size(width, Int(clamping: height.magnitude))
    try size.checkAsPicture(named: name)
    isBottomUp = height > 0
    depth = file.unsigned16(at: isOld ? Field.oldDepth : Field.depth)

    let compression =
      isOld ? Compression.none : Compression(rawValue: file.length(at: Field.compression))
    guard let compression, BMPHeader.depths(for: compression).contains(depth) else {
      throw Failure("\(name) is a kind of BMP that vitrine does not read; save it as a PNG")
    }
    self.compression = compression
    if depth <= BMPHeader.deepestPalette {
      readPalette(
        file.part(from: headerEnd, limit: pixelStart - headerEnd), entrySize: isOld ? 3 : 4)
    } else {
      readMasks(file, headerSize: headerSize)
    }
  }

  static func colorProfile(of file: ByteView) -> ColorProfile? {
    // These are the letters MBED, for "embedded", with the lowest byte first.
    guard file.length(at: Field.headerSize) >= smallestHeaderWithProfile,
      file.has("DEBM", at: Field.colorSpace)
    else { return nil }
    let start = Field.headerSize + file.length(at: Field.profileStart)
    let profile = file.part(from: start, limit: file.length(at: Field.profileLength))
    return .icc(Array(profile.bytes), .color)
  }

  /// The bytes of an uncompressed row, which is padded to a whole number of 32-bit words.
  var bytesPerRow: Int { (size.width * depth + 31) / 32 * 4 }

  private static func depths(for compression: Compression) -> [Int] {
    switch compression {
    case .none: [1, 2, 4, 8, 16, 24, 32]
    case .runsOfBytes: [8]
    case .runsOfNibbles: [4]
    case .masks, .masksWithAlpha: [16, 32]
    }
  }

  /// Each entry starts with blue, green and red. Entries that the file lacks are black.
  private mutating func readPalette(_ table: ByteView, entrySize: Int) {
    palette = (0..<1 << depth).map { index in
      let entry = table.part(from: index * entrySize)
      return RGBA(entry.byte(at: 2), entry.byte(at: 1), entry.byte(at: 0), .max)
    }
  }

  private mutating func readMasks(_ file: ByteView, headerSize: Int) {
    guard compression != .none else {
      masks = depth == 16 ? [0x7C00, 0x03E0, 0x001F, 0] : [0xFF_0000, 0xFF00, 0xFF, 0]
      return
    }
    for channel in masks.indices {
      let offset = Field.masks + channel * BMPHeader.sizeOfMask
      masks[channel] = file.bits(at: offset, length: BMPHeader.sizeOfMask)
    }
    let hasAlpha = compression == .masksWithAlpha || headerSize >= BMPHeader.smallestHeaderWithAlpha
    if !hasAlpha { masks.w = 0 }
  }
}
