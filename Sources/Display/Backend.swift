import System

enum BackendKind {
  case card
  case framebuffer
  case compositor
  case file
}

/// A device or a connection, with its outputs.
protocol Backend: Watcher {
  var kind: BackendKind { get }
  /// The device's path.
  var path: String { get }
  var outputs: [any Output] { get }
  /// Changes when `handle` changes the outputs.
  var revision: Int { get }
  /// It is of no more use, and should be closed.
  var isGone: Bool { get }

  /// Looks for screens that came, went or changed.
  func rescan()
  /// While another virtual terminal has the display.
  func setSuspended(_ isSuspended: Bool)
  /// Stops drawing and lets a successor in, with the picture left up. It is gone once the picture
  /// no longer depends on it.
  func handOver()
}

extension Backend {
  var revision: Int { 0 }

  func rescan() {}
  func setSuspended(_ isSuspended: Bool) {}
}
