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

/// The loop of the process that the user started.
final class MainLoop {
  var watchers: [any Watcher] = []
  /// The signal that asked us to stop.
  var interruption: Int32?
  private var turn = Turn()

  /// Returns early after a signal, if `isInterruptible`.
  func run(
    for duration: Seconds = .infinity, isInterruptible: Bool = true, until isDone: () -> Bool
  ) {
    let limit = monotonicTime() + duration
    while !isDone() && !(isInterruptible && interruption != nil)
      && (limit.isInfinite || monotonicTime() < limit)
    {
      turn.run(watchers, limit: limit)
    }
  }
}
