import CSystem
import System

/// A listener's hold on its FIFO, which lasts until all that it has read is saved or passed on.
///
/// It is a lock that the listener's children share, so it outlasts a listener that is killed. Nobody else reads
/// the FIFO meanwhile, or later lines would overtake those that the child has yet to pass on.
struct FIFOClaim {
  /// A predecessor's child that hangs must not keep a listener from starting.
  private static let patience: Seconds = 2

  let fifo: File

  /// Claims the FIFO, and waits for a predecessor's claim to end.
  init(_ fifo: File) {
    self.fifo = fifo
    _ = shim_lock_byte(fifo.descriptor, 0)
    _ = keepTrying(within: FIFOClaim.patience) { !isHeldByAnother }
  }

  var isHeldByAnother: Bool { shim_is_byte_locked(fifo.descriptor, 0) != 0 }

  func release() { _ = shim_unlock_byte(fifo.descriptor, 0) }
}
