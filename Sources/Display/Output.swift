import Graphics
import System

package enum Readiness {
  case ready
  /// The last frame is still on its way.
  case busy
  /// Nobody can see it now, so nothing should wait for it.
  case away
}

package struct Refresh: Equatable {
  /// Between two frames of the display.
  package var interval: Seconds
  /// The latest real vblank. Nil where there is none, and a timer must set the pace.
  package var lastVblank: Seconds?
  /// It takes only pictures at rest.
  package var isStill: Bool

  package init(interval: Seconds = 1.0 / 60, lastVblank: Seconds? = nil, isStill: Bool = false) {
    self.interval = interval
    self.lastVblank = lastVblank
    self.isStill = isStill
  }
}

/// One screen of one size. When its size changes, it is replaced by another.
package protocol Output: AnyObject {
  var name: String { get }
  /// That of its buffers, before rotation.
  var size: Size { get }
  var rotation: Rotation { get }
  var refresh: Refresh { get }
  var readiness: Readiness { get }
  /// It has lost its picture, and wants a frame even if nothing changed.
  var wantsFrame: Bool { get }

  /// The buffer for the next frame, and how many frames ago it was painted: 0 for never.
  func nextBuffer() -> (pixels: PixelBuffer, age: Int)?
  /// Shows that buffer. `damage` is the change since the last frame, in the buffer's coordinates.
  func present(_ damage: Damage, at now: Seconds)
}
