import CDRM
import CSystem
import Graphics
import System

/// Drives a screen with atomic commits.
final class AtomicScanout: KernelScanout {
  /// The source rectangle of a plane is in 16.16 fixed point.
  private static let sourceFractionBits: UInt32 = 16

  let card: File
  let candidate: Candidate
  let quirk: Quirk
  private(set) var hasVblank = false
  /// The request that every commit reuses.
  private let request: drmModeAtomicReqPtr
  private let plane: Properties
  /// The IDs of the plane's two properties that each frame sets.
  private let framebufferProperty: UInt32
  private let clipsProperty: UInt32?
  private var needsDirtyCalls = true

  init(card: File, _ candidate: Candidate, quirk: Quirk) throws(Errno) {
    let plane = Properties(of: candidate.route.plane, on: card)
    guard let framebufferProperty = plane.id(of: .framebuffer) else { throw Errno(ENOTSUP) }
    guard let request = drmModeAtomicAlloc() else { throw Errno(ENOMEM) }
    self.card = card
    self.candidate = candidate
    self.quirk = quirk
    self.request = request
    self.plane = plane
    self.framebufferProperty = framebufferProperty
    clipsProperty = plane.id(of: .damageClips)
  }

  deinit { drmModeAtomicFree(request) }

  // MARK: The first frame

  func test(_ buffer: DumbBuffer) throws(Errno) {
    let modeBlob = try requestEverything(showing: buffer)
    defer { drmModeDestroyPropertyBlob(card.descriptor, modeBlob) }
    let modeset = candidate.takeover == .modeset ? DRM_MODE_ATOMIC_ALLOW_MODESET : 0
    try commit(flags: DRM_MODE_ATOMIC_TEST_ONLY | modeset)
  }

  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    powerOffIfFormatDiffers()
    let modeBlob = try requestEverything(showing: buffer)
    defer { drmModeDestroyPropertyBlob(card.descriptor, modeBlob) }
    // A modeset blanks the screen, so it is allowed only where nothing else works. Even a candidate
    // for a flip may need one after another terminal has had the display.
    let needsModeset = (try? commit(flags: 0)) == nil
    if needsModeset { try commit(flags: DRM_MODE_ATOMIC_ALLOW_MODESET) }
    hasVblank = countsVblanks
    return needsModeset
  }

  /// Fills the request with the whole state of the screen. Returns the ID of the mode's blob, which
  /// the caller must destroy.
  private func requestEverything(showing buffer: DumbBuffer) throws(Errno) -> UInt32 {
    var mode = candidate.mode.raw
    var modeBlob = noObject
    try drmCall(
      drmModeCreatePropertyBlob(
        card.descriptor, &mode, MemoryLayout<drmModeModeInfo>.size, &modeBlob))

    // A predecessor may have left a bad link, a gamma table, a turned plane or a cursor, so the
    // request resets all of those too.
    clearRequest()
    let planes = Plane.all(on: card)
    requestConnector(planes: planes)
    requestCRTC(modeBlob: modeBlob)
    requestPlanesOff(planes, on: route.crtc)
    requestPrimaryPlane(showing: buffer)
    return modeBlob
  }

  private func requestConnector(planes: [Plane]) {
    let connector = Properties(of: route.connector, on: card)
    set(.crtc, of: connector, to: route.crtc)
    set(.linkStatus, of: connector, to: UInt32(DRM_MODE_LINK_STATUS_GOOD))
    // A monitor that is left in HDR would show sRGB in the wrong colours.
    let defaultColorSpace: UInt32 = 0
    set(.colorSpace, of: connector, to: defaultColorSpace)
    set(.hdrMetadata, of: connector, to: noObject)
    guard let oldCRTC = connector.crtc, oldCRTC != route.crtc else { return }

    // The kernel lets no CRTC stay on without a connector, and seldom lets two connectors share
    // one.
    let others = Topology.objectIDs(on: card).connectors.filter { $0 != route.connector }
      .map { Properties(of: $0, on: card) }
    for other in others where other.crtc == route.crtc { set(.crtc, of: other, to: noObject) }
    guard oldCRTC != noObject, !others.contains(where: { $0.crtc == oldCRTC }) else { return }
    let abandoned = Properties(of: oldCRTC, on: card)
    set(.mode, of: abandoned, to: noObject)
    set(.active, of: abandoned, to: 0)
    requestPlanesOff(planes, on: oldCRTC)
  }

  private func requestCRTC(modeBlob: UInt32) {
    let crtc = Properties(of: route.crtc, on: card)
    set(.mode, of: crtc, to: modeBlob)
    set(.active, of: crtc, to: 1)
    // A desktop may have left its night light or its calibration in any of these.
    set(.degammaTable, of: crtc, to: noObject)
    set(.colorMatrix, of: crtc, to: noObject)
    set(.gammaTable, of: crtc, to: noObject)
  }

  private func requestPrimaryPlane(showing buffer: DumbBuffer) {
    let width = UInt32(candidate.mode.size.width)
    let height = UInt32(candidate.mode.size.height)
    set(.framebuffer, of: plane, to: buffer.framebuffer)
    set(.crtc, of: plane, to: route.crtc)
    set(.sourceX, of: plane, to: 0)
    set(.sourceY, of: plane, to: 0)
    set(.sourceWidth, of: plane, to: width << AtomicScanout.sourceFractionBits)
    set(.sourceHeight, of: plane, to: height << AtomicScanout.sourceFractionBits)
    set(.destinationX, of: plane, to: 0)
    set(.destinationY, of: plane, to: 0)
    set(.destinationWidth, of: plane, to: width)
    set(.destinationHeight, of: plane, to: height)
    set(.rotation, of: plane, to: UInt32(DRM_MODE_ROTATE_0))
  }

  private func requestPlanesOff(_ planes: [Plane], on crtc: UInt32) {
    for other in planes where other.currentCRTC == crtc && other.id != route.plane {
      set(.framebuffer, of: other.properties, to: noObject)
      set(.crtc, of: other.properties, to: noObject)
    }
  }

  /// Empties the request. The "cursor" that libdrm sets here is its position within the request.
  private func clearRequest() { drmModeAtomicSetCursor(request, 0) }

  /// Adds a property's new value to the request, unless the object lacks that property.
  private func set(_ name: Properties.Name, of properties: Properties, to value: UInt32) {
    guard let id = properties.id(of: name) else { return }
    drmModeAtomicAddProperty(request, properties.object, id, UInt64(value))
  }

  private func commit(flags: Int32) throws(Errno) {
    try drmCall(drmModeAtomicCommit(card.descriptor, request, UInt32(flags), eventTag))
  }

  // MARK: Later frames

  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool {
    guard isFlip || hasVblank || clipsProperty != nil else {
      if needsDirtyCalls { needsDirtyCalls = try markDirty(buffer, damage) }
      return false
    }
    clearRequest()
    drmModeAtomicAddProperty(request, route.plane, framebufferProperty, UInt64(buffer.framebuffer))
    var clipsBlob = noObject
    if let clipsProperty {
      clipsBlob = makeClipsBlob(damage)
      drmModeAtomicAddProperty(request, route.plane, clipsProperty, UInt64(clipsBlob))
    }
    defer {
      if clipsBlob != noObject { drmModeDestroyPropertyBlob(card.descriptor, clipsBlob) }
    }
    try commit(flags: DRM_MODE_PAGE_FLIP_EVENT | DRM_MODE_ATOMIC_NONBLOCK)
    return true
  }

  /// Gives the damaged rectangles to the kernel as a blob, and returns the blob's ID.
  ///
  /// If the blob cannot be made, this returns `noObject`, which stands for the whole screen.
  private func makeClipsBlob(_ damage: Damage) -> UInt32 {
    // The length of this array is `Damage.capacity`.
    var clips = InlineArray<16, drm_mode_rect> { index in
      let rect = damage[index]
      return drm_mode_rect(
        x1: Int32(rect.x), y1: Int32(rect.y), x2: Int32(rect.right), y2: Int32(rect.bottom))
    }
    var blob = noObject
    withUnsafeMutableBytes(of: &clips) {
      _ = drmModeCreatePropertyBlob(
        card.descriptor, $0.baseAddress, MemoryLayout<drm_mode_rect>.size * damage.count, &blob)
    }
    return blob
  }
}
