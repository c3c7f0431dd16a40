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

    /// Returns the file's size, or 0 on failure. Without memory, returns an upper bound instead.
    func encode(into memory: Mapping?) -> Int {
      shim_png_encode(
        address(x: rect.x, y: rect.y), UInt32(rect.width), UInt32(rect.height), Int32(stride),
        quickly ? 1 : 0, memory?.start, memory?.count ?? 0)
    }

    let largestSize = encode(into: nil)
    let memory = try attempt("encode the picture", Mapping.memory(count: largestSize))
    let fileSize = encode(into: memory)
    guard fileSize > 0 else { throw Failure("cannot encode the picture") }
    return withExtendedLifetime(memory) { Array(memory.bytes[..<fileSize]) }
  }
}
