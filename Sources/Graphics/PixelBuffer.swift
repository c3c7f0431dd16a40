import System

/// The pixels of a display. Drawing only ever writes them, because on most displays reading them
/// is very slow.
package struct PixelBuffer {
  package let memory: Mapping
  /// The distance from the start of `memory` to the first pixel, in bytes.
  package let offset: Int
  /// The distance from one row to the next, in bytes.
  package let stride: Int
  package let size: Size
  package var format: PixelFormat

  /// Describes pixels in `memory`. Returns nil if there are none, if the rows would overlap, or if
  /// the pixels would not all lie inside `memory`.
  package init?(_ memory: Mapping, offset: Int = 0, stride: Int, size: Size, format: PixelFormat) {
    guard size.width > 0, size.height > 0, offset >= 0 else { return nil }
    let rowBytes = Int64(size.width) * Int64(format.bytes)
    guard Int64(stride) >= rowBytes else { return nil }
    let lastRowStart = Int64(offset) + Int64(stride) * Int64(size.height - 1)
    guard lastRowStart + rowBytes <= Int64(memory.count) else { return nil }

    self.memory = memory
    self.offset = offset
    self.stride = stride
    self.size = size
    self.format = format
  }

  /// Allocates a buffer in ordinary memory.
  package init(size: Size, format: PixelFormat) throws(Failure) {
    offset = 0
    stride = size.width * format.bytes
    self.size = size
    self.format = format
    let byteCount = stride * size.height
    memory = try attempt("hold a picture of \(size.text)", Mapping.memory(count: byteCount))
  }

  package func address(x: Int, y: Int) -> UnsafeMutableRawPointer {
    memory.start + offset + y * stride + x * format.bytes
  }

  /// Makes every pixel black.
  package func clear() {
    let rowBytes = size.width * format.bytes
    for y in 0..<size.height {
      address(x: 0, y: y).initializeMemory(as: UInt8.self, repeating: 0, count: rowBytes)
    }
  }
}
