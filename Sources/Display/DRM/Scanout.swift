import Graphics
import System

/// The calls that put buffers on one screen. Tests supply their own to stage what QEMU cannot.
package protocol Scanout: AnyObject {
  /// Whether the screen has a real vblank. This is known only after `enable`.
  var hasVblank: Bool { get }

  /// Makes a buffer of the screen's size.
  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer

  /// Sets the screen up, and waits until `buffer` is showing. Returns true if that took a modeset.
  func enable(_ buffer: DumbBuffer) throws(Errno) -> Bool

  /// Shows the changes in `buffer`. Returns true if an event will tell when they are on screen.
  ///
  /// `isFlip` is true if the screen has two buffers, and false if `buffer` is showing already.
  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool
}
