import CPNG
import System

/// Reads a PNG of any kind. Of an animated one, it reads the still picture.
final class PNGReader: RowReader {
  /// The profiles of presses have up to 3 MB.
  private static let largestProfile = 4 << 20

  private(set) var size = Size(0, 0)
  private(set) var orientation = Orientation()
  private var correctsGamma = true
  private let name: String
  /// The file's bytes, which `reader` points into.
  private let data: Mapping
  private let reader = UnsafeMutablePointer<shim_png_reader>.allocate(capacity: 1)

  /// Reads the header of the file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    reader.initialize(to: shim_png_reader())
    reader.pointee.bytes = UnsafePointer(data.start.assumingMemoryBound(to: UInt8.self))
    reader.pointee.remaining = data.count

    try check(shim_png_read_size(reader))
    size = Size(Int(clamping: reader.pointee.width), Int(clamping: reader.pointee.height))
    try size.checkAsPicture(named: name)
    // libpng would miss an eXIf chunk after the pixels, where ImageMagick puts it.
    if let exif = PNGChunk.first("eXIf", in: data) {
      orientation = Orientation(exif: exif.data.bytes)
    }
  }

  deinit {
    var png = reader.pointee.png
    var info = reader.pointee.info
    png_destroy_read_struct(&png, &info, nil)
    reader.deallocate()
  }

  /// As the specification asks, a cICP chunk goes before a profile.
  var colorProfile: ColorProfile? {
    if let colors = PNGChunk.first("cICP", in: data).flatMap({ CodedColors(chunk: $0.data) }) {
      return .coded(colors)
    }
    guard let chunk = PNGChunk.first("iCCP", in: data) else { return nil }
    return .icc(PNGReader.profile(in: chunk), shim_png_has_color(reader) != 0 ? .color : .grey)
  }

  /// libpng drops profiles that are good enough, such as one beside an sRGB chunk, so the chunk is
  /// read here. It holds a name, two bytes of 0, and the deflated profile. A broken one gives no bytes.
  private static func profile(in chunk: PNGChunk) -> [UInt8] {
    let packed = Array(chunk.data.bytes.drop { $0 != 0 }.dropFirst(2))
    guard let room = try? Mapping.memory(count: largestProfile) else { return [] }
    var count = uLongf(room.count)
    let start = room.start.assumingMemoryBound(to: UInt8.self)
    guard uncompress(start, &count, packed, uLong(packed.count)) == Z_OK else { return [] }
    return withExtendedLifetime(room) { Array(room.bytes.prefix(Int(count))) }
  }

  func leaveColorsAsStored() { correctsGamma = false }

  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure) {
    try check(shim_png_start_rows(reader, correctsGamma ? 1 : 0))
    let passCount = Int(reader.pointee.passes)
    let rowBytes = size.width * MemoryLayout<RGBA>.size
    // An interlaced file comes back to every row in several passes, so it needs room for all rows.
    // Any other file reads each row into the same place.
    let stride = passCount > 1 ? rowBytes : 0
    let byteCount = rowBytes + stride * size.height
    let rows = try attempt("hold \(name) in memory", Mapping.memory(count: byteCount))

    for pass in 1...max(1, passCount) {
      for y in 0..<size.height {
        let row = rows.start + y * stride
        try check(shim_png_read_row(reader, row.assumingMemoryBound(to: UInt8.self)))
        if pass >= passCount {
          body(y, row.assumingMemoryBound(to: RGBA.self))
        }
      }
    }
    withExtendedLifetime(rows) {}
  }

  /// Throws libpng's message if a function of the shim has returned 0, which stands for failure.
  private func check(_ result: Int32) throws(Failure) {
    if result == 0 {
      throw Failure("\(name) is a broken PNG: \(String(cString: shim_png_message(reader)))")
    }
  }
}
