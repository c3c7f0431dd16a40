import Graphics
import Settings
import System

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

  /// The formats that the route's plane takes, in the order in which to try them.
  ///
  /// `choice` is what the settings ask for, or nil if they leave the format open.
  static func ranked(for route: Route, choice: FormatChoice?, prefers16Bits: Bool)
    -> [ScanoutFormat]
  {
    let offered = all.filter { route.plane.formats.contains($0.code) }
    let wanted: PixelFormat =
      switch choice {
      case .xrgb8888, .rgb666: .xrgb8888
      case .xbgr8888: .xbgr8888
      case .rgb888: .rgb888
      case .rgb565: .rgb565
      // A driver that prefers 16 bits would only cut 32 bits down to 16, without dither.
      case nil: prefers16Bits ? .rgb565 : .xrgb8888
      }
    let matching = offered.filter { $0.pixels == wanted }
    if matching.isEmpty && choice != nil {
      warnOnce(
        "\(route.connector.name) lacks that pixel format; 'vitrine outputs' lists those it has")
    }
    return matching + offered.filter { $0.pixels != wanted }
  }
}
