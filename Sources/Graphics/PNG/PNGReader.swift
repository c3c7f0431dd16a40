import CPNG
import System

/// Reads a PNG of any kind as RGBA, a row at a time, so that a large picture need not be whole in
/// memory. A reader can go through its rows only once.
package final class PNGReader {
  /// The largest width and height that are accepted, in pixels.
  private static let sideLimit = 8192
  private static let bytesPerPixel = 4

  package private(set) var size = Size(0, 0)
  private let name: String
  /// The file's bytes, which `reader` points into.
  private let data: Mapping
  private let reader = UnsafeMutablePointer<shim_png_reader>.allocate(capacity: 1)

  /// Reads the header of the file in `data`. Errors call the file `name`.
  package init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    reader.initialize(to: shim_png_reader())
    reader.pointee.bytes = UnsafePointer(data.start.assumingMemoryBound(to: UInt8.self))
    reader.pointee.remaining = data.count

    let pngMagic: [UInt8] = [0x89, UInt8(ascii: "P"), UInt8(ascii: "N"), UInt8(ascii: "G")]
    guard data.bytes.starts(with: pngMagic) else {
      guard let kind = PNGReader.otherKind(of: data.bytes) else {
        throw Failure("\(name) is not a PNG")
      }
      throw Failure("\(name) is \(kind), not a PNG")
    }
    try check(shim_png_read_size(reader))
    size = Size(Int(clamping: reader.pointee.width), Int(clamping: reader.pointee.height))
    guard max(size.width, size.height) <= PNGReader.sideLimit else {
      throw Failure("\(name) is \(size.text), past the limit of 8192x8192")
    }
  }

  deinit {
    var png = reader.pointee.png
    var info = reader.pointee.info
    png_destroy_read_struct(&png, &info, nil)
    reader.deallocate()
  }

  /// Reads all rows, and throws if the file is broken anywhere among them.
  package func verify() throws(Failure) {
    try forEachRow { _, _ in }
  }

  /// Calls `body` with the y and the RGBA pixels of each row, from the top down. This function
  /// can be called only once.
  func forEachRow(_ body: (Int, UnsafePointer<SIMD4<UInt8>>) -> Void) throws(Failure) {
    try check(shim_png_start_rows(reader))
    let passCount = Int(reader.pointee.passes)
    let rowBytes = size.width * PNGReader.bytesPerPixel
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
          body(y, row.assumingMemoryBound(to: SIMD4<UInt8>.self))
        }
      }
    }
    withExtendedLifetime(rows) {}
  }

  /// Names the format of a file that is not a PNG, or returns nil if it is none of the usual ones.
  private static func otherKind(of bytes: UnsafeRawBufferPointer) -> String? {
    let jpegMagic: [UInt8] = [0xFF, 0xD8]
    if bytes.starts(with: jpegMagic) { return "a JPEG" }
    let kinds = [
      (magic: "GIF8", name: "a GIF"),
      (magic: "BM", name: "a BMP"),
      (magic: "RIFF", name: "a WebP"),
      (magic: "<", name: "SVG or HTML"),
    ]
    return kinds.first { bytes.starts(with: $0.magic.utf8) }?.name
  }

  /// Throws libpng's message if a function of the shim has returned 0, which stands for failure.
  private func check(_ result: Int32) throws(Failure) {
    if result == 0 {
      throw Failure("\(name) is a broken PNG: \(String(cString: shim_png_message(reader)))")
    }
  }
}
