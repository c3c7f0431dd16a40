/// How a display packs a pixel into a little-endian word.
package struct PixelFormat: Equatable, Sendable {
  /// The size of a pixel, in bytes.
  package let bytes: Int
  /// The position of red's lowest bit in the word.
  package let red: UInt32
  /// The position of green's lowest bit in the word.
  package let green: UInt32
  /// The position of blue's lowest bit in the word.
  package let blue: UInt32
  /// Whether an 18-bit panel is behind a buffer of 24 or 32 bits.
  package var isSixBit = false

  package init(bytes: Int, red: UInt32, green: UInt32, blue: UInt32) {
    self.bytes = bytes
    self.red = red
    self.green = green
    self.blue = blue
  }

  /// How many bits the panel shows of each colour. Fewer than eight are dithered.
  package var depth: (red: UInt32, green: UInt32, blue: UInt32) {
    if bytes == 2 {
      // Green lies in the middle of the word, and reaches up to the colour above it.
      let hasSixGreenBits = green + 6 == max(red, blue)
      return hasSixGreenBits ? (5, 6, 5) : (5, 5, 5)
    }
    return isSixBit ? (6, 6, 6) : (8, 8, 8)
  }

  package static let xrgb8888 = PixelFormat(bytes: 4, red: 16, green: 8, blue: 0)
  package static let xbgr8888 = PixelFormat(bytes: 4, red: 0, green: 8, blue: 16)
  package static let rgb888 = PixelFormat(bytes: 3, red: 16, green: 8, blue: 0)
  /// The format that has red first in memory, as a PNG does.
  package static let bgr888 = PixelFormat(bytes: 3, red: 0, green: 8, blue: 16)
  package static let rgb565 = PixelFormat(bytes: 2, red: 11, green: 5, blue: 0)
  package static let bgr565 = PixelFormat(bytes: 2, red: 0, green: 5, blue: 11)
}
