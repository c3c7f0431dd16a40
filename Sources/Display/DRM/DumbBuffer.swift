import CDRM
import CSystem
import Graphics
import System

/// Memory that the processor draws into and that a card can show.
package final class DumbBuffer {
  /// The ID by which the card knows the buffer.
  package let framebuffer: UInt32
  package let pixels: PixelBuffer
  private let free: () -> Void

  /// `free` is called when the last reference to the buffer goes.
  package init(framebuffer: UInt32, pixels: PixelBuffer, free: @escaping () -> Void = {}) {
    self.framebuffer = framebuffer
    self.pixels = pixels
    self.free = free
  }

  deinit { free() }

  /// Allocates a buffer on `card`, maps it into this process, and registers it as a framebuffer.
  static func make(on card: File, size: Size, format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    let width = UInt32(size.width)
    let height = UInt32(size.height)
    let bitsPerPixel = UInt32(format.pixels.bytes * 8)
    let noFlags: UInt32 = 0

    var handle: UInt32 = 0
    var stride: UInt32 = 0
    var byteCount: UInt64 = 0
    try drmCall(
      drmModeCreateDumbBuffer(
        card.descriptor, width, height, bitsPerPixel, noFlags, &handle, &stride, &byteCount))
    // The framebuffer and the mapping each hold the memory, so the handle can go at once.
    defer { drmModeDestroyDumbBuffer(card.descriptor, handle) }

    var mapOffset: UInt64 = 0
    try drmCall(drmModeMapDumbBuffer(card.descriptor, handle, &mapOffset))
    let memory = try Mapping.shared(
      card, count: Int(clamping: byteCount), offset: Int64(clamping: mapOffset))
    guard
      let pixels = PixelBuffer(
        memory, stride: Int(clamping: stride), size: size, format: format.pixels)
    else { throw Errno(EINVAL) }

    // A framebuffer may have four colour planes, but our formats use only the first.
    let handles = [handle, 0, 0, 0]
    let strides = [stride, 0, 0, 0]
    let offsets: [UInt32] = [0, 0, 0, 0]
    var id: UInt32 = 0
    try drmCall(
      drmModeAddFB2(
        card.descriptor, width, height, format.code, handles, strides, offsets, &id, noFlags))
    return DumbBuffer(framebuffer: id, pixels: pixels) { [id] in drmModeRmFB(card.descriptor, id) }
  }
}

/// Throws if `result` says that a call of libdrm has failed.
///
/// Some of those calls return -1 and others return the negated error, but all leave it in errno.
func drmCall(_ result: Int32) throws(Errno) {
  if result < 0 { throw Errno.last }
}
