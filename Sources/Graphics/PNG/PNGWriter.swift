import CPNG
import System

extension PixelBuffer {
  /// A part of this as a PNG file. The format must be `bgr888`.
  package func png(of rect: Rect? = nil, quickly: Bool = false) throws(Failure) -> [UInt8] {
    let rect = (rect ?? Rect(size)).intersection(Rect(size))
    func encode(into memory: Mapping?) -> Int {
      shim_png_encode(
        address(x: rect.x, y: rect.y), UInt32(rect.width), UInt32(rect.height), Int32(stride),
        quickly ? 1 : 0, memory?.start, memory?.count ?? 0)
    }
    let room = try attempt("encode the picture", Mapping.memory(count: encode(into: nil)))
    let count = encode(into: room)
    guard count > 0 else { throw Failure("cannot encode the picture") }
    return withExtendedLifetime(room) { Array(room.bytes[..<count]) }
  }
}
