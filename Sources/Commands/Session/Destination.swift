import ProgressModel
import System

/// Where events go: to our own renderer, or to a listener.
protocol Destination: Watcher {
  var state: ProgressState { get }
  /// `@quit` came.
  var wantsToQuit: Bool { get }
  /// The display was handed over, and a successor has replaced the picture.
  var isReplaced: Bool { get }

  func receive(_ event: Event)
  /// Brings all to an orderly end, running `loop` for as long as that takes.
  func conclude(in loop: MainLoop)
}
