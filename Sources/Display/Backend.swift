import System

/// The ways of getting a picture out: DRM, fbdev, Wayland and a PNG file.
enum BackendKind {
  case card
  case framebuffer
  case compositor
  case file
}

/// An open device or connection, which has an output for each of its screens.
protocol Backend: Watcher {
  var kind: BackendKind { get }
  /// The path of the device, socket or file.
  var path: String { get }
  var outputs: [any Output] { get }
  /// A number that changes whenever `handle` changes the outputs.
  var revision: Int { get }
  /// Whether the backend is of no more use, and should be closed.
  var isGone: Bool { get }

  /// Looks for screens that came, went or changed.
  func rescan()
  /// Stops drawing while another virtual terminal has the display, or starts drawing again.
  func setSuspended(_ isSuspended: Bool)
  /// Stops drawing and lets a successor in, with the picture left up. `isGone` becomes true once
  /// the picture no longer depends on this backend.
  func handOver()
}

extension Backend {
  var revision: Int { 0 }

  func rescan() {}
  func setSuspended(_ isSuspended: Bool) {}
}
