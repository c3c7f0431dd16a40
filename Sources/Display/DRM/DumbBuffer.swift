import CDRM
import CSystem
import Graphics
import Settings
import System

package struct ScanoutFormat: Equatable {
  package let name: String
  let code: UInt32
  package let pixels: PixelFormat

  private init(_ name: String, _ fourcc: String, _ pixels: PixelFormat) {
    (self.name, self.pixels) = (name, pixels)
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

/// Memory that a card can show.
package final class DumbBuffer {
  package let framebuffer: UInt32
  package let pixels: PixelBuffer
  private let free: () -> Void

  package init(framebuffer: UInt32, pixels: PixelBuffer, free: @escaping () -> Void = {}) {
    (self.framebuffer, self.pixels, self.free) = (framebuffer, pixels, free)
  }

  deinit { free() }

  static func make(on card: File, size: Size, format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    let (width, height) = (UInt32(size.width), UInt32(size.height))
    var (handle, pitch, bytes, offset, id) = (UInt32(0), UInt32(0), UInt64(0), UInt64(0), UInt32(0))
    let bits = UInt32(format.pixels.bytes * 8)
    try drmCall(
      drmModeCreateDumbBuffer(card.descriptor, width, height, bits, 0, &handle, &pitch, &bytes))
    // The framebuffer and the mapping each hold the memory, so the handle can go at once.
    defer { drmModeDestroyDumbBuffer(card.descriptor, handle) }
    try drmCall(drmModeMapDumbBuffer(card.descriptor, handle, &offset))
    let memory = try Mapping.shared(
      card, count: Int(clamping: bytes), offset: Int64(clamping: offset))
    guard
      let pixels = PixelBuffer(
        memory, stride: Int(clamping: pitch), size: size, format: format.pixels)
    else { throw Errno(EINVAL) }
    try drmCall(
      drmModeAddFB2(
        card.descriptor, width, height, format.code, [handle, 0, 0, 0], [pitch, 0, 0, 0],
        [0, 0, 0, 0], &id, 0))
    return DumbBuffer(framebuffer: id, pixels: pixels) { [id] in drmModeRmFB(card.descriptor, id) }
  }
}

/// libdrm's calls return either -1 or minus the error, but all leave it in errno.
func drmCall(_ result: Int32) throws(Errno) { if result < 0 { throw Errno.last } }
