/// How a display packs a pixel into a little-endian word.
package struct PixelFormat: Equatable, Sendable {
  /// Which colours the panel behind the buffer can tell apart.
  package enum Tones: Equatable, Sendable {
    /// The panel shows all that the pixel's bits hold.
    case full
    /// An 18-bit panel is behind a buffer of 24 or 32 bits.
    case sixBit
    /// The panel has one bit for each pixel. Each pixel of the buffer gets all its bits or none.
    case blackAndWhite
    /// A pixel is one byte of brightness.
    case gray
    /// A pixel is one byte that picks a colour.
    case cube(ColorCube)
  }

  /// The size of a pixel, in bytes.
  package let bytes: Int
  /// The position of red's lowest bit in the word.
  package let red: UInt32
  /// The position of green's lowest bit in the word.
  package let green: UInt32
  /// The position of blue's lowest bit in the word.
  package let blue: UInt32
  package var tones = Tones.full

  package init(bytes: Int, red: UInt32, green: UInt32, blue: UInt32) {
    self.bytes = bytes
    self.red = red
    self.green = green
    self.blue = blue
  }

  /// Makes a format that has one byte for each pixel.
  package init(oneByte tones: Tones) {
    self.init(bytes: 1, red: 0, green: 0, blue: 0)
    self.tones = tones
  }

  /// The bits of a pixel that belong to no colour. They are set, in case a display takes them for
  /// the alpha.
  var alphaBits: UInt32 { bytes == 4 ? ~(0xFF << red | 0xFF << green | 0xFF << blue) : 0 }

  /// How many bits the panel shows of each colour. Fewer than eight are dithered.
  package var depth: (red: UInt32, green: UInt32, blue: UInt32) {
    if bytes == 2 {
      // Green lies in the middle of the word, and reaches up to the colour above it.
      let hasSixGreenBits = green + 6 == max(red, blue)
      return hasSixGreenBits ? (5, 6, 5) : (5, 5, 5)
    }
    return tones == .sixBit ? (6, 6, 6) : (8, 8, 8)
  }

  package static let xrgb8888 = PixelFormat(bytes: 4, red: 16, green: 8, blue: 0)
  package static let xbgr8888 = PixelFormat(bytes: 4, red: 0, green: 8, blue: 16)
  package static let rgb888 = PixelFormat(bytes: 3, red: 16, green: 8, blue: 0)
  /// The format that has red first in memory, as a PNG does.
  package static let bgr888 = PixelFormat(bytes: 3, red: 0, green: 8, blue: 16)
  package static let rgb565 = PixelFormat(bytes: 2, red: 11, green: 5, blue: 0)
  package static let bgr565 = PixelFormat(bytes: 2, red: 0, green: 5, blue: 11)
}
