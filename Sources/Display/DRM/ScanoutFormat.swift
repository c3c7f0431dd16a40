import Graphics
import Settings

/// A pixel format that vitrine can draw in and that a card may be able to show.
package struct ScanoutFormat: Equatable {
  package let name: String
  /// The kernel's four-character code, with the first character in the lowest byte.
  let code: UInt32
  package let pixels: PixelFormat

  private init(_ name: String, _ fourcc: String, _ pixels: PixelFormat) {
    self.name = name
    self.pixels = pixels
    code = fourcc.utf8.reversed().reduce(0) { code, byte in (code << 8) | UInt32(byte) }
  }

  /// All formats, with the best first.
  package static var all: [ScanoutFormat] {
    [
      ScanoutFormat("xrgb8888", "XR24", .xrgb8888),
      ScanoutFormat("rgb565", "RG16", .rgb565),
      ScanoutFormat("xbgr8888", "XB24", .xbgr8888),
      ScanoutFormat("argb8888", "AR24", .xrgb8888),
      ScanoutFormat("abgr8888", "AB24", .xbgr8888),
      ScanoutFormat("rgb888", "RG24", .rgb888),
      ScanoutFormat("bgr888", "BG24", .bgr888),
      ScanoutFormat("bgr565", "BG16", .bgr565),
    ]
  }
}

extension FormatChoice {
  /// The layout of a buffer for this choice, or nil if any will do.
  var pixels: PixelFormat? {
    switch self {
    case .xrgb8888, .rgb666: .xrgb8888
    case .xbgr8888: .xbgr8888
    case .rgb888: .rgb888
    case .rgb565: .rgb565
    case .mono: nil
    }
  }
}
