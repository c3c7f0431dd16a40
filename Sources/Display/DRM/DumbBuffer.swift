import CDRM
import CSystem
import Graphics
import System

/// Memory that a card can show.
package final class DumbBuffer {
  package let framebuffer: UInt32
  package let pixels: PixelBuffer
  private let free: () -> Void

  package init(framebuffer: UInt32, pixels: PixelBuffer, free: @escaping () -> Void = {}) {
    self.framebuffer = framebuffer
    self.pixels = pixels
    self.free = free
  }

  deinit { free() }

  static func make(on card: File, size: Size, format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    let width = UInt32(size.width)
    let height = UInt32(size.height)
    var handle = UInt32(0)
    var pitch = UInt32(0)
    var bytes = UInt64(0)
    var offset = UInt64(0)
    var id = UInt32(0)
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
