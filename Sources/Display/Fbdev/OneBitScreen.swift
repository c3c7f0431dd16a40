import Graphics
import System

/// The memory of a framebuffer device that has one bit for each pixel.
///
/// Drawing needs whole bytes, so it goes to a buffer of its own, and is packed from there.
struct OneBitScreen {
  private static let pixelsInAByte = 8

  /// The buffer to draw in. Each pixel is 0 for black or 255 for white.
  let drawn: PixelBuffer
  /// The device's memory, described as if each byte were one pixel.
  private let device: PixelBuffer
  private let isSetBitWhite: Bool

  /// Returns nil if the pixels would not all lie inside `memory`.
  init?(_ memory: Mapping, layout: FramebufferLayout, isSetBitWhite: Bool) {
    let format = PixelFormat(oneByte: .blackAndWhite)
    let bytesInARow = (layout.size.width - 1) / OneBitScreen.pixelsInAByte + 1
    guard
      let device = PixelBuffer(
        memory, offset: layout.offset, stride: layout.stride,
        size: Size(bytesInARow, layout.size.height), format: format),
      let drawn = try? PixelBuffer(size: layout.size, format: format)
    else { return nil }
    self.device = device
    self.drawn = drawn
    self.isSetBitWhite = isSetBitWhite
  }

  /// Copies a part of `drawn` to the device.
  func pack(_ damaged: Rect) {
    let rect = damaged.intersection(Rect(drawn.size))
    guard !rect.isEmpty else { return }
    let pixels = drawn.memory.bytes
    let columns = rect.x / Self.pixelsInAByte...(rect.right - 1) / Self.pixelsInAByte
    for y in rect.y..<rect.bottom {
      for column in columns {
        let left = column * Self.pixelsInAByte
        var whiteBits: UInt8 = 0
        for x in left..<min(left + Self.pixelsInAByte, drawn.size.width) {
          whiteBits |= (pixels[y * drawn.stride + x] & 1) << (x - left)
        }
        let byte = isSetBitWhite ? whiteBits : ~whiteBits
        device.address(x: column, y: y).storeBytes(of: byte, as: UInt8.self)
      }
    }
  }
}
