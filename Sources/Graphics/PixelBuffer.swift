import System

/// How a display packs a pixel: the lowest bit of each colour in a little-endian word.
package struct PixelFormat: Equatable, Sendable {
  package let bytes: Int
  package let red: UInt32, green: UInt32, blue: UInt32
  /// The bits that the panel shows of each colour; fewer than eight are dithered.
  package var depth: (red: UInt32, green: UInt32, blue: UInt32) {
    bytes == 2 ? (5, green + 6 == max(red, blue) ? 6 : 5, 5) : isSixBit ? (6, 6, 6) : (8, 8, 8)
  }
  /// An 18-bit panel behind a 24-bit or 32-bit buffer.
  package var isSixBit = false

  package init(bytes: Int, red: UInt32, green: UInt32, blue: UInt32) {
    (self.bytes, self.red, self.green, self.blue) = (bytes, red, green, blue)
  }

  package static let xrgb8888 = PixelFormat(bytes: 4, red: 16, green: 8, blue: 0)
  package static let xbgr8888 = PixelFormat(bytes: 4, red: 0, green: 8, blue: 16)
  package static let rgb888 = PixelFormat(bytes: 3, red: 16, green: 8, blue: 0)
  /// Red first in memory, as in a PNG.
  package static let bgr888 = PixelFormat(bytes: 3, red: 0, green: 8, blue: 16)
  package static let rgb565 = PixelFormat(bytes: 2, red: 11, green: 5, blue: 0)
  package static let bgr565 = PixelFormat(bytes: 2, red: 0, green: 5, blue: 11)
}

/// The pixels of a display. Drawing only ever writes them: reading is very slow on most.
package struct PixelBuffer {
  package let memory: Mapping
  package let offset: Int
  package let stride: Int
  package let size: Size
  package var format: PixelFormat

  /// Nil where the pixels would not all lie inside `memory`.
  package init?(_ memory: Mapping, offset: Int = 0, stride: Int, size: Size, format: PixelFormat) {
    let rowBytes = Int64(size.width) * Int64(format.bytes)
    guard size.width > 0, size.height > 0, offset >= 0, Int64(stride) >= rowBytes,
      Int64(offset) + Int64(stride) * Int64(size.height - 1) + rowBytes <= Int64(memory.count)
    else { return nil }
    (self.memory, self.offset, self.stride, self.size, self.format) =
      (memory, offset, stride, size, format)
  }

  /// In ordinary memory.
  package init(size: Size, format: PixelFormat) throws(Failure) {
    (offset, stride, self.size, self.format) = (0, size.width * format.bytes, size, format)
    let count = stride * size.height
    memory = try attempt("hold a picture of \(size.text)", Mapping.memory(count: count))
  }

  func address(x: Int, y: Int) -> UnsafeMutableRawPointer {
    memory.start + offset + y * stride + x * format.bytes
  }

  package func clear() {
    for y in 0..<size.height {
      address(x: 0, y: y).initializeMemory(
        as: UInt8.self, repeating: 0, count: size.width * format.bytes)
    }
  }
}
