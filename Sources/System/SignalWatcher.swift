/// Passes each signal that arrives to a closure, as part of the event loop.
package final class SignalWatcher: Watcher {
  private let signals: Signals?
  private let receive: (Signals.Received) -> Void

  /// If `signals` is nil, the watcher does nothing.
  package init(_ signals: Signals?, receive: @escaping (Signals.Received) -> Void) {
    self.signals = signals
    self.receive = receive
  }

  package func prepare(_ turn: inout Turn) { turn.watch(signals?.file) }

  package func handle(_ turn: Turn) {
    guard turn.isReady(signals?.file) else { return }
    while let signal = signals?.next() { receive(signal) }
  }
}
