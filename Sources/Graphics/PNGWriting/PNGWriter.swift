import CPNG
import System

extension PixelBuffer {
  /// Encodes this buffer, whose format must be `bgr888`, as a PNG file.
  ///
  /// - Parameters:
  ///   - rect: The part to encode, or nil for the whole picture.
  ///   - quickly: Whether speed matters more than the size of the file.
  package func png(of rect: Rect? = nil, quickly: Bool = false) throws(Failure) -> [UInt8] {
    let rect = (rect ?? Rect(size)).intersection(Rect(size))
    return try encodePNG(
      address(x: rect.x, y: rect.y), size: rect.size, stride: stride, quickly: quickly)
  }
}

/// Each pixel has a byte each for red, green and blue, and perhaps one for alpha.
func encodePNG(
  _ pixels: UnsafeRawPointer, size: Size, stride: Int, hasAlpha: Bool = false, quickly: Bool = false
) throws(Failure) -> [UInt8] {
  /// Returns the file's size, or 0 on failure. Without memory, returns an upper bound instead.
  func encode(into memory: Mapping?) -> Int {
    shim_png_encode(
      pixels, UInt32(size.width), UInt32(size.height), Int32(stride), hasAlpha ? 1 : 0,
      quickly ? 1 : 0, memory?.start, memory?.count ?? 0)
  }

  let largestSize = encode(into: nil)
  let memory = try attempt("encode the picture", Mapping.memory(count: largestSize))
  let fileSize = encode(into: memory)
  guard fileSize > 0 else { throw Failure("cannot encode the picture") }
  return withExtendedLifetime(memory) { Array(memory.bytes[..<fileSize]) }
}
