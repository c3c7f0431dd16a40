import CDRM
import CSystem
import Graphics
import System

/// In place of the ID of a CRTC, a framebuffer or a blob, this value stands for none.
let noObject: UInt32 = 0

/// A scanout that drives a real screen.
protocol KernelScanout: Scanout {
  var card: File { get }
  var candidate: Candidate { get }
  var quirk: Quirk { get }

  /// Throws if the driver says that it would refuse to show `buffer`. This changes nothing.
  func test(_ buffer: DumbBuffer) throws(Errno)
}

extension KernelScanout {
  var route: Route { candidate.route }

  /// What each flip carries, to be given back with its event. Before Linux 4.12, the event itself
  /// does not name the CRTC.
  var eventTag: UnsafeMutableRawPointer? { UnsafeMutableRawPointer(bitPattern: UInt(route.crtc)) }

  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    try DumbBuffer.make(on: card, size: candidate.mode.size, format: format)
  }

  /// Whether the CRTC, which must be on, counts vertical blanks.
  var countsVblanks: Bool {
    if drmCrtcGetSequence(card.descriptor, route.crtc, nil, nil) == 0 { return true }
    // Before Linux 4.15, there is only the older call, which names a CRTC by its index.
    let crtcs = Topology.objectIDs(on: card).crtcs
    guard let index = crtcs.firstIndex(of: route.crtc) else { return false }
    return shim_has_vblank(card.descriptor, UInt32(index)) != 0
  }

  /// Turns the CRTC off if the driver would otherwise go on in the format that is showing.
  func powerOffIfFormatDiffers() {
    guard quirk == .setsFormatOnlyAtPowerOn, let content = CRTCContent(of: route.crtc, on: card),
      content.format(on: card)?.pixels != candidate.format.pixels
    else { return }
    powerOff()
  }

  func powerOff() { drmModeSetCrtc(card.descriptor, route.crtc, noObject, 0, 0, nil, 0, nil) }

  /// Tells the driver which parts of the buffer that it is showing have changed. Returns false if
  /// the card shows the memory directly, and so need never be told again.
  func markDirty(_ buffer: DumbBuffer, _ damage: Damage) throws(Errno) -> Bool {
    // The length of this array is `Damage.capacity`.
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
    guard result != -ENOSYS else { return false }
    try drmCall(result)
    return true
  }
}
