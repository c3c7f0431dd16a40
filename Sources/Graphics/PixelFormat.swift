/// How a display packs a pixel: the lowest bit of each colour in a little-endian word.
package struct PixelFormat: Equatable, Sendable {
  package let bytes: Int
  package let red: UInt32
  package let green: UInt32
  package let blue: UInt32
  /// The bits that the panel shows of each colour; fewer than eight are dithered.
  package var depth: (red: UInt32, green: UInt32, blue: UInt32) {
    bytes == 2 ? (5, green + 6 == max(red, blue) ? 6 : 5, 5) : isSixBit ? (6, 6, 6) : (8, 8, 8)
  }
  /// An 18-bit panel behind a 24-bit or 32-bit buffer.
  package var isSixBit = false

  package init(bytes: Int, red: UInt32, green: UInt32, blue: UInt32) {
    self.bytes = bytes
    self.red = red
    self.green = green
    self.blue = blue
  }

  package static let xrgb8888 = PixelFormat(bytes: 4, red: 16, green: 8, blue: 0)
  package static let xbgr8888 = PixelFormat(bytes: 4, red: 0, green: 8, blue: 16)
  package static let rgb888 = PixelFormat(bytes: 3, red: 16, green: 8, blue: 0)
  /// Red first in memory, as in a PNG.
  package static let bgr888 = PixelFormat(bytes: 3, red: 0, green: 8, blue: 16)
  package static let rgb565 = PixelFormat(bytes: 2, red: 11, green: 5, blue: 0)
  package static let bgr565 = PixelFormat(bytes: 2, red: 0, green: 5, blue: 11)
}
