import Graphics
import Settings
import System

package struct ScanoutFormat: Equatable {
  package let name: String
  let code: UInt32
  package let pixels: PixelFormat

  private init(_ name: String, _ fourcc: String, _ pixels: PixelFormat) {
    self.name = name
    self.pixels = pixels
    code = fourcc.utf8.reversed().reduce(0) { $0 << 8 | UInt32($1) }
  }

  /// Best first.
  package static var all: [ScanoutFormat] {
    [
      .init("xrgb8888", "XR24", .xrgb8888), .init("rgb565", "RG16", .rgb565),
      .init("xbgr8888", "XB24", .xbgr8888), .init("argb8888", "AR24", .xrgb8888),
      .init("abgr8888", "AB24", .xbgr8888), .init("rgb888", "RG24", .rgb888),
      .init("bgr888", "BG24", .bgr888), .init("bgr565", "BG16", .bgr565),
    ]
  }

  /// Those that a plane takes, in the order to try them.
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
      // Such a driver would only cut 32 bits down to 16, without dither.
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
