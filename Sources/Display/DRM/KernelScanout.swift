import CDRM
import CSystem
import Graphics
import System

/// Drives a real screen, with atomic commits if the driver has them, or else with the legacy calls.
final class KernelScanout: Scanout {
  /// In place of the ID of a CRTC, a framebuffer or a blob, this value stands for none.
  private static let noObject: UInt32 = 0
  /// The source rectangle of a plane is in 16.16 fixed point.
  private static let sourceFractionBits: UInt32 = 16

  private let card: File
  private let route: Route
  private var mode: Mode
  /// The request that every atomic commit reuses, or nil if only the legacy calls are used.
  private var request: drmModeAtomicReqPtr?
  /// The IDs of the plane's two properties that each frame sets.
  private let framebufferProperty: UInt32?
  private let clipsProperty: UInt32?
  /// This becomes false once the driver has said that it needs no word of changed pixels.
  private var needsDirtyCalls = true
  private(set) var hasVblank = false

  init(card: File, route: Route, mode: Mode, isAtomic: Bool) {
    self.card = card
    self.route = route
    self.mode = mode
    request = isAtomic ? drmModeAtomicAlloc() : nil
    framebufferProperty = route.plane.properties.id(of: .framebuffer)
    clipsProperty = route.plane.properties.id(of: .damageClips)
  }

  deinit { drmModeAtomicFree(request) }

  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    try DumbBuffer.make(on: card, size: mode.size, format: format)
  }

  // MARK: The first frame

  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    var tookModeset = true
    if request != nil, let commitTookModeset = try? enableAtomically(buffer) {
      tookModeset = commitTookModeset
    } else {
      // The legacy call also takes the CRTC from other connectors, which a commit refuses to do.
      try enableWithLegacyCalls(buffer)
    }
    hasVblank = drmCrtcGetSequence(card.descriptor, route.crtc, nil, nil) == 0
    return tookModeset
  }

  private func enableWithLegacyCalls(_ buffer: DumbBuffer) throws(Errno) {
    var connector = route.connector.id
    try drmCall(
      drmModeSetCrtc(
        card.descriptor, route.crtc, buffer.framebuffer, 0, 0, &connector, 1, &mode.raw))
    // A cursor with no buffer is hidden.
    drmModeSetCursor(card.descriptor, route.crtc, KernelScanout.noObject, 0, 0)
  }

  /// Returns true if the commit took a modeset.
  private func enableAtomically(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    var modeBlob = KernelScanout.noObject
    try drmCall(
      drmModeCreatePropertyBlob(
        card.descriptor, &mode.raw, MemoryLayout<drmModeModeInfo>.size, &modeBlob))
    defer { drmModeDestroyPropertyBlob(card.descriptor, modeBlob) }

    // A predecessor may have left a bad link, a gamma table, a turned plane or a cursor, so the
    // request resets all of those too.
    clearRequest()
    requestConnector()
    requestCRTC(modeBlob: modeBlob)
    requestPrimaryPlane(showing: buffer)
    requestOtherPlanesOff()

    // A modeset blanks the screen, so it is allowed only where nothing else works.
    if drmModeAtomicCommit(card.descriptor, request, 0, nil) == 0 { return false }
    try drmCall(
      drmModeAtomicCommit(card.descriptor, request, UInt32(DRM_MODE_ATOMIC_ALLOW_MODESET), nil))
    return true
  }

  private func requestConnector() {
    let connector = route.connector.properties
    set(.crtc, of: connector, to: route.crtc)
    set(.linkStatus, of: connector, to: UInt32(DRM_MODE_LINK_STATUS_GOOD))
  }

  private func requestCRTC(modeBlob: UInt32) {
    let crtc = Properties(of: route.crtc, on: card)
    set(.mode, of: crtc, to: modeBlob)
    set(.active, of: crtc, to: 1)
    set(.gammaTable, of: crtc, to: KernelScanout.noObject)
  }

  private func requestPrimaryPlane(showing buffer: DumbBuffer) {
    let plane = route.plane.properties
    let width = UInt32(mode.size.width)
    let height = UInt32(mode.size.height)
    set(.framebuffer, of: plane, to: buffer.framebuffer)
    set(.crtc, of: plane, to: route.crtc)
    set(.sourceX, of: plane, to: 0)
    set(.sourceY, of: plane, to: 0)
    set(.sourceWidth, of: plane, to: width << KernelScanout.sourceFractionBits)
    set(.sourceHeight, of: plane, to: height << KernelScanout.sourceFractionBits)
    set(.destinationX, of: plane, to: 0)
    set(.destinationY, of: plane, to: 0)
    set(.destinationWidth, of: plane, to: width)
    set(.destinationHeight, of: plane, to: height)
    set(.rotation, of: plane, to: UInt32(DRM_MODE_ROTATE_0))
  }

  private func requestOtherPlanesOff() {
    for plane in Plane.all(on: card)
    where plane.currentCRTC == route.crtc && plane.id != route.plane.id {
      set(.framebuffer, of: plane.properties, to: KernelScanout.noObject)
      set(.crtc, of: plane.properties, to: KernelScanout.noObject)
    }
  }

  /// Empties the request. The "cursor" that libdrm sets here is its position within the request.
  private func clearRequest() { drmModeAtomicSetCursor(request, 0) }

  /// Adds a property's new value to the request, unless the object lacks that property.
  private func set(_ name: Properties.Name, of properties: Properties, to value: UInt32) {
    guard let id = properties.id(of: name) else { return }
    drmModeAtomicAddProperty(request, properties.object, id, UInt64(value))
  }

  // MARK: Later frames

  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool {
    let needsFlip = isFlip || hasVblank
    if request != nil, let framebufferProperty, needsFlip || clipsProperty != nil {
      try commit(buffer, damage: damage, framebufferProperty: framebufferProperty)
      return true
    }
    if needsFlip {
      let flags = UInt32(DRM_MODE_PAGE_FLIP_EVENT)
      try drmCall(drmModePageFlip(card.descriptor, route.crtc, buffer.framebuffer, flags, nil))
      return true
    }
    if needsDirtyCalls { try markDirty(buffer, damage) }
    return false
  }

  /// Starts an atomic commit of one frame, whose end the kernel reports with an event.
  private func commit(_ buffer: DumbBuffer, damage: Damage, framebufferProperty: UInt32)
    throws(Errno)
  {
    let plane = route.plane.id
    clearRequest()
    drmModeAtomicAddProperty(request, plane, framebufferProperty, UInt64(buffer.framebuffer))
    var clipsBlob = KernelScanout.noObject
    if let clipsProperty {
      clipsBlob = makeClipsBlob(damage)
      drmModeAtomicAddProperty(request, plane, clipsProperty, UInt64(clipsBlob))
    }
    defer {
      if clipsBlob != KernelScanout.noObject {
        drmModeDestroyPropertyBlob(card.descriptor, clipsBlob)
      }
    }
    let flags = UInt32(DRM_MODE_PAGE_FLIP_EVENT) | UInt32(DRM_MODE_ATOMIC_NONBLOCK)
    try drmCall(drmModeAtomicCommit(card.descriptor, request, flags, nil))
  }

  /// Gives the damaged rectangles to the kernel as a blob, and returns the blob's ID.
  ///
  /// If the blob cannot be made, this returns `noObject`, which stands for the whole screen.
  private func makeClipsBlob(_ damage: Damage) -> UInt32 {
    // The length of this array, and of the one in `markDirty`, is `Damage.capacity`.
    var clips = InlineArray<16, drm_mode_rect> { index in
      let rect = damage[index]
      return drm_mode_rect(
        x1: Int32(rect.x), y1: Int32(rect.y), x2: Int32(rect.right), y2: Int32(rect.bottom))
    }
    var blob = KernelScanout.noObject
    withUnsafeMutableBytes(of: &clips) {
      _ = drmModeCreatePropertyBlob(
        card.descriptor, $0.baseAddress, MemoryLayout<drm_mode_rect>.size * damage.count, &blob)
    }
    return blob
  }

  /// Tells the driver which parts of the buffer that it is showing have changed.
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
    if result == -ENOSYS {
      // The card shows the memory directly, so it need not be told of changes.
      needsDirtyCalls = false
    } else {
      try drmCall(result)
    }
  }
}
