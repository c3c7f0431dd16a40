import CPNG
import System

/// Reads a PNG of any kind as RGBA, a row at a time, so that a large one is never whole in memory.
package final class PNGReader {
  private static let sideLimit = 8192

  package private(set) var size = Size(0, 0)
  private let name: String
  private let data: Mapping
  private let reader = UnsafeMutablePointer<shim_png_reader>.allocate(capacity: 1)

  package init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    reader.initialize(to: shim_png_reader())
    reader.pointee.bytes = UnsafePointer(data.start.assumingMemoryBound(to: UInt8.self))
    reader.pointee.remaining = data.count
    guard data.bytes.starts(with: [0x89, 0x50, 0x4E, 0x47]) else {
      throw Failure("\(name) is \(PNGReader.kind(of: data.bytes))not a PNG")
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

  private static func kind(of bytes: UnsafeRawBufferPointer) -> String {
    if bytes.starts(with: [0xFF, 0xD8]) { return "a JPEG, " }
    let kinds = [
      ("GIF8", "a GIF, "), ("BM", "a BMP, "), ("RIFF", "a WebP, "), ("<", "SVG or HTML, "),
    ]
    return kinds.first { bytes.starts(with: $0.0.utf8) }?.1 ?? ""
  }

  private func check(_ succeeded: Int32) throws(Failure) {
    guard succeeded == 0 else { return }
    throw Failure("\(name) is a broken PNG: \(String(cString: shim_png_message(reader)))")
  }

  /// Can be called once.
  func forEachRow(_ body: (Int, UnsafePointer<SIMD4<UInt8>>) -> Void) throws(Failure) {
    try check(shim_png_start_rows(reader))
    let passes = Int(reader.pointee.passes)
    // An interlaced file comes back to every row, so it alone needs room for them all.
    let stride = passes > 1 ? size.width * 4 : 0
    let count = size.width * 4 + stride * size.height
    let rows = try attempt("hold \(name) in memory", Mapping.memory(count: count))
    for pass in 1...max(1, passes) {
      for y in 0..<size.height {
        let row = rows.start + y * stride
        try check(shim_png_read_row(reader, row.assumingMemoryBound(to: UInt8.self)))
        if pass >= passes { body(y, row.assumingMemoryBound(to: SIMD4<UInt8>.self)) }
      }
    }
    withExtendedLifetime(rows) {}
  }

  /// Reads it to its end, to find damage.
  package func verify() throws(Failure) { try forEachRow { _, _ in } }
}
