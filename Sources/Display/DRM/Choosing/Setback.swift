import CSystem
import Graphics
import System

/// The kernel's "no" to one candidate, which may also rule out others.
package struct Setback: Error {
  package enum Stage {
    /// A buffer could not be made.
    case buffer
    /// The first frame was refused, or a test of it.
    case firstFrame
    /// The first frame is showing, but later ones cannot be given.
    case laterFrames
  }

  let candidate: Candidate
  let stage: Stage
  let cause: Errno

  package init(_ candidate: Candidate, at stage: Stage, _ cause: Errno) {
    self.candidate = candidate
    self.stage = stage
    self.cause = cause
  }

  var isLackOfMemory: Bool {
    switch stage {
    case .buffer: cause.code == ENOMEM || cause.code == ENOSPC
    // From a commit, ENOSPC stands for too little bandwidth.
    case .firstFrame: cause.code == ENOMEM
    case .laterFrames: false
    }
  }

  /// Whether `other` would fail in the same way.
  func rulesOut(_ other: Candidate) -> Bool {
    guard other.route.connector == candidate.route.connector else { return false }
    if isLackOfMemory { return other.byteCount >= candidate.byteCount }
    switch stage {
    case .buffer: return other.mode.size == candidate.mode.size && other.format == candidate.format
    case .firstFrame: return other == candidate
    case .laterFrames: return other.calls == candidate.calls
    }
  }

  /// The cause in words for the user, with a cure if there is one.
  var text: String {
    if isLackOfMemory {
      let megabytes = (Double(candidate.byteCount) / 1e6).decimal(places: 1)
      return "there is too little memory for \(candidate.text) (\(megabytes) MB); on an ARM board, "
        + "raise cma= on the kernel command line"
    }
    switch stage {
    case .buffer:
      return "the driver makes no buffer for \(candidate.text) (\(cause.text))"
    case .firstFrame:
      return "the driver refuses \(candidate.text) (\(cause.text)); check the screen's timings, or "
        + "boot with drm.debug=0x14 to have the kernel log its reason"
    case .laterFrames:
      let kind = candidate.calls == .atomic ? "atomic commits" : "new frames"
      return "the driver does not take \(kind) (\(cause.text))"
    }
  }
}
