import Graphics
import System

/// Whether an output can take a frame now.
package enum Readiness {
  case ready
  /// The last frame is still on its way.
  case busy
  /// Nobody can see the output now, so nothing should wait for it.
  case away
}

/// The rhythm in which an output shows new frames.
package struct Refresh: Equatable {
  /// The time between two frames of the display.
  package var interval: Seconds
  /// The time of the latest real vblank. If this is nil, a timer must set the pace.
  package var lastVblank: Seconds?
  /// Whether the output takes only pictures at rest, and no animation.
  package var takesOnlyStills: Bool

  package init(
    interval: Seconds = 1.0 / 60, lastVblank: Seconds? = nil, takesOnlyStills: Bool = false
  ) {
    self.interval = interval
    self.lastVblank = lastVblank
    self.takesOnlyStills = takesOnlyStills
  }
}

/// One screen of one size. When the screen's size changes, another output replaces this one.
package protocol Output: AnyObject {
  var name: String { get }
  /// The size of the output's buffers, before rotation.
  var size: Size { get }
  var rotation: Rotation { get }
  /// Whether the panel is known to show only black and white.
  var isOneBit: Bool { get }
  /// The size of the panel in inches, if it has said so.
  var diagonal: Double? { get }
  /// Whether the keys come from a compositor, and not from the kernel's terminal.
  var hasOwnKeymap: Bool { get }
  var refresh: Refresh { get }
  var readiness: Readiness { get }
  /// Whether the output has lost its picture, and so wants a frame even if nothing has changed.
  var wantsFrame: Bool { get }

  /// The buffer for the next frame, or nil if none can be had now. `age` tells how many frames ago
  /// the buffer was painted, and is 0 if it never was.
  func nextBuffer() -> (pixels: PixelBuffer, age: Int)?
  /// Shows the buffer that `nextBuffer` gave. `damage` is the change since the last frame, in the
  /// buffer's coordinates.
  func present(_ damage: Damage, at now: Seconds)
}

extension Output {
  package var isOneBit: Bool { false }
  package var diagonal: Double? { nil }
  package var hasOwnKeymap: Bool { false }
}
