import Model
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
  /// Whether a screen has failed or changed in a way that a search should make good at once.
  var wantsSearch: Bool { get }
  /// Whether it is still open whether the kernel takes our picture.
  var isTrying: Bool { get }
  /// The path of the card that this backend is used in place of, if there is one.
  var standsInFor: String? { get }
  /// The backend itself, if it is a card. Embedded Swift has no `as?`.
  var asCard: Card? { get }

  /// Has the backend pass on the keys and touches that it gets, or stop that if `handler` is nil.
  func listen(_ handler: ((UserInput) -> Void)?)
  /// Drops the screens that have gone or changed.
  func rescan()
  /// Does what is needed before the kernel's console gets the screens back.
  func makeWayForConsole()
  /// Stops drawing while another virtual terminal has the display, or starts drawing again.
  func setSuspended(_ isSuspended: Bool)
  /// Stops drawing and lets a successor in, with the picture left up. `isGone` becomes true once
  /// the picture no longer depends on this backend.
  func handOver()
}

extension Backend {
  var revision: Int { 0 }
  var wantsSearch: Bool { false }
  var isTrying: Bool { false }
  var standsInFor: String? { nil }
  var asCard: Card? { nil }

  func listen(_ handler: ((UserInput) -> Void)?) {}
  func rescan() {}
  func makeWayForConsole() {}
  func setSuspended(_ isSuspended: Bool) {}
}
