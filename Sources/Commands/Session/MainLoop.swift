import System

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
