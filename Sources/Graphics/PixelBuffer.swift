import System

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
    self.memory = memory
    self.offset = offset
    self.stride = stride
    self.size = size
    self.format = format
  }

  /// In ordinary memory.
  package init(size: Size, format: PixelFormat) throws(Failure) {
    offset = 0
    stride = size.width * format.bytes
    self.size = size
    self.format = format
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
