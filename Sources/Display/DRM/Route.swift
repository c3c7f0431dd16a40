import CDRM
import System

/// The way from a buffer to a screen: a plane holds the buffer, a CRTC scans the plane out, and a
/// connector carries the signal.
struct Route {
  /// What a CRTC is showing.
  struct Content {
    /// The mode, or nil if the CRTC is off.
    let mode: Mode?
    let framebuffer: UInt32
  }

  let connector: Connector
  let crtc: UInt32
  let plane: Plane

  /// What the CRTC is showing, whichever program set it up, or nil if the kernel does not answer.
  func currentContent(on card: File) -> Content? {
    guard let pointer = drmModeGetCrtc(card.descriptor, crtc) else { return nil }
    defer { drmModeFreeCrtc(pointer) }
    let raw = pointer.pointee
    let mode = raw.mode_valid != 0 ? Mode(raw: raw.mode) : nil
    return Content(mode: mode, framebuffer: raw.buffer_id)
  }
}
