import CDRM
import CSystem
import Graphics
import System

/// The calls that put buffers on one screen. Tests stand in for it where QEMU cannot.
package protocol Scanout: AnyObject {
  /// Known once it is enabled.
  var hasVblank: Bool { get }

  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer
  /// Sets everything up, and returns when `buffer` is showing. True if that took a modeset.
  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool
  /// Shows `buffer`, which may be the one showing. True if an event will tell when that is done.
  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool
}

/// Atomic commits where the driver has them, and the legacy calls where not.
final class KernelScanout: Scanout {
  private let card: File
  private let route: Route
  private var mode: Mode
  private var request: drmModeAtomicReqPtr?
  private let framebufferProperty: UInt32?
  private let clipsProperty: UInt32?
  private var needsDirtyCalls = true
  private(set) var hasVblank = false

  init(card: File, route: Route, mode: Mode, isAtomic: Bool) {
    self.card = card
    self.route = route
    self.mode = mode
    request = isAtomic ? drmModeAtomicAlloc() : nil
    framebufferProperty = route.plane.properties.id("FB_ID")
    clipsProperty = route.plane.properties.id("FB_DAMAGE_CLIPS")
  }

  deinit { drmModeAtomicFree(request) }

  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    try DumbBuffer.make(on: card, size: mode.size, format: format)
  }

  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    let tookModeset = request == nil ? nil : try? enableAtomically(buffer)
    // The legacy call also takes the CRTC from other connectors, which a commit refuses to do.
    if tookModeset == nil {
      var connector = route.connector.id
      try drmCall(
        drmModeSetCrtc(
          card.descriptor, route.crtc, buffer.framebuffer, 0, 0, &connector, 1, &mode.raw))
      drmModeSetCursor(card.descriptor, route.crtc, 0, 0, 0)
    }
    hasVblank = drmCrtcGetSequence(card.descriptor, route.crtc, nil, nil) == 0
    return tookModeset ?? true
  }

  private func enableAtomically(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    var blob: UInt32 = 0
    try drmCall(
      drmModeCreatePropertyBlob(
        card.descriptor, &mode.raw, MemoryLayout<drmModeModeInfo>.size, &blob))
    defer { drmModeDestroyPropertyBlob(card.descriptor, blob) }
    drmModeAtomicSetCursor(request, 0)
    func set(_ object: UInt32, _ properties: Properties, _ values: [(String, UInt32)]) {
      for (name, value) in values {
        if let id = properties.id(name) {
          drmModeAtomicAddProperty(request, object, id, UInt64(value))
        }
      }
    }
    let width = UInt32(mode.size.width)
    let height = UInt32(mode.size.height)
    // A predecessor may have left a bad link, a gamma table, a turned plane or a cursor.
    set(
      route.connector.id, route.connector.properties, [("CRTC_ID", route.crtc), ("link-status", 0)])
    set(
      route.crtc, Properties(of: route.crtc, on: card),
      [("MODE_ID", blob), ("ACTIVE", 1), ("GAMMA_LUT", 0)])
    set(
      route.plane.id, route.plane.properties,
      [
        ("FB_ID", buffer.framebuffer), ("CRTC_ID", route.crtc), ("SRC_X", 0), ("SRC_Y", 0),
        ("SRC_W", width << 16), ("SRC_H", height << 16), ("CRTC_X", 0), ("CRTC_Y", 0),
        ("CRTC_W", width), ("CRTC_H", height), ("rotation", UInt32(DRM_MODE_ROTATE_0)),
      ])
    for other in Plane.all(on: card)
    where other.currentCRTC == route.crtc && other.id != route.plane.id {
      set(other.id, other.properties, [("FB_ID", 0), ("CRTC_ID", 0)])
    }
    // A modeset blanks the screen, so it is allowed only where nothing else works.
    if drmModeAtomicCommit(card.descriptor, request, 0, nil) == 0 { return false }
    try drmCall(
      drmModeAtomicCommit(card.descriptor, request, UInt32(DRM_MODE_ATOMIC_ALLOW_MODESET), nil))
    return true
  }

  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool {
    let wantsEvent = UInt32(DRM_MODE_PAGE_FLIP_EVENT)
    if let request, let framebufferProperty, isFlip || hasVblank || clipsProperty != nil {
      drmModeAtomicSetCursor(request, 0)
      drmModeAtomicAddProperty(
        request, route.plane.id, framebufferProperty, UInt64(buffer.framebuffer))
      let blob = clipsProperty == nil ? 0 : clipsBlob(damage)
      defer { if blob != 0 { drmModeDestroyPropertyBlob(card.descriptor, blob) } }
      if let clipsProperty {
        drmModeAtomicAddProperty(request, route.plane.id, clipsProperty, UInt64(blob))
      }
      try drmCall(
        drmModeAtomicCommit(
          card.descriptor, request, wantsEvent | UInt32(DRM_MODE_ATOMIC_NONBLOCK), nil))
      return true
    }
    if isFlip || hasVblank {
      try drmCall(drmModePageFlip(card.descriptor, route.crtc, buffer.framebuffer, wantsEvent, nil))
      return true
    }
    if needsDirtyCalls { try markDirty(buffer, damage) }
    return false
  }

  /// 0, which means the whole screen, where it cannot be made.
  private func clipsBlob(_ damage: Damage) -> UInt32 {
    var clips = InlineArray<16, drm_mode_rect> { index in
      let rect = damage[index]
      return drm_mode_rect(
        x1: Int32(rect.x), y1: Int32(rect.y), x2: Int32(rect.right), y2: Int32(rect.bottom))
    }
    var blob: UInt32 = 0
    withUnsafeMutableBytes(of: &clips) {
      _ = drmModeCreatePropertyBlob(
        card.descriptor, $0.baseAddress, MemoryLayout<drm_mode_rect>.size * damage.count, &blob)
    }
    return blob
  }

  private func markDirty(_ buffer: DumbBuffer, _ damage: Damage) throws(Errno) {
    var clips = InlineArray<16, drm_clip_rect> { index in
      let rect = damage[index]
      return drm_clip_rect(
        x1: UInt16(rect.x), y1: UInt16(rect.y), x2: UInt16(rect.right), y2: UInt16(rect.bottom))
    }
    let result = withUnsafeMutableBytes(of: &clips) {
      drmModeDirtyFB(
        card.descriptor, buffer.framebuffer,
        $0.baseAddress?.assumingMemoryBound(to: drm_clip_rect.self), UInt32(damage.count))
    }
    // The card shows the memory itself, and needs no telling.
    if result == -ENOSYS { needsDirtyCalls = false } else { try drmCall(result) }
  }
}
