import CDRM
import Graphics
import System

/// What a CRTC is showing, whichever program has set it up.
struct CRTCContent {
  let mode: Mode
  let framebuffer: UInt32

  /// Returns nil if the CRTC is off, or if the kernel does not answer.
  init?(of crtc: UInt32, on card: File) {
    guard let pointer = drmModeGetCrtc(card.descriptor, crtc) else { return nil }
    defer { drmModeFreeCrtc(pointer) }
    guard pointer.pointee.mode_valid != 0 else { return nil }
    mode = Mode(raw: pointer.pointee.mode)
    framebuffer = pointer.pointee.buffer_id
  }

  /// The framebuffer's format, or nil if it is unknown or one that vitrine cannot draw in.
  ///
  /// The kernel's answer comes with handles to the memory. They must be closed, or a predecessor's
  /// buffer would stay allocated.
  func format(on card: File) -> ScanoutFormat? {
    guard let pointer = drmModeGetFB2(card.descriptor, framebuffer) else {
      return formatBeforeLinux57(on: card)
    }
    defer { drmModeFreeFB2(pointer) }
    let handles = pointer.pointee.handles
    for handle in [handles.0, handles.1, handles.2, handles.3] where handle != 0 {
      drmCloseBufferHandle(card.descriptor, handle)
    }
    return ScanoutFormat.all.first { $0.code == pointer.pointee.pixel_format }
  }

  private func formatBeforeLinux57(on card: File) -> ScanoutFormat? {
    guard let pointer = drmModeGetFB(card.descriptor, framebuffer) else { return nil }
    defer { drmModeFreeFB(pointer) }
    drmCloseBufferHandle(card.descriptor, pointer.pointee.handle)
    return ScanoutFormat.all.first { $0.pixels.bytes * 8 == pointer.pointee.bpp }
  }
}
