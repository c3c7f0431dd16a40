import CDRM
import Graphics
import System

/// Drives a screen with the calls that came before atomic commits. They choose the plane
/// themselves.
final class LegacyScanout: KernelScanout {
  let card: File
  let candidate: Candidate
  let quirk: Quirk
  private(set) var hasVblank = false
  private var needsDirtyCalls = true

  init(card: File, _ candidate: Candidate, quirk: Quirk) {
    self.card = card
    self.candidate = candidate
    self.quirk = quirk
  }

  /// These calls cannot be tested, so a refusal comes only with the first frame.
  func test(_ buffer: DumbBuffer) {}

  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool {
    powerOffIfFormatDiffers()
    var connector = route.connector
    var mode = candidate.mode.raw
    try drmCall(
      drmModeSetCrtc(card.descriptor, route.crtc, buffer.framebuffer, 0, 0, &connector, 1, &mode))
    // A cursor with no buffer is hidden.
    drmModeSetCursor(card.descriptor, route.crtc, noObject, 0, 0)
    hasVblank = candidate.calls != .inPlace && countsVblanks
    return true
  }

  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool {
    guard isFlip || hasVblank else {
      if needsDirtyCalls { needsDirtyCalls = try markDirty(buffer, damage) }
      return false
    }
    let flags = UInt32(DRM_MODE_PAGE_FLIP_EVENT)
    try drmCall(drmModePageFlip(card.descriptor, route.crtc, buffer.framebuffer, flags, eventTag))
    return true
  }
}
