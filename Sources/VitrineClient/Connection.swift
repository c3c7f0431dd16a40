import Glibc
import Synchronization

/// Carries reports to the listener without ever waiting for it.
///
/// Values are sent only while most of the socket's buffer is free. The rest of the buffer is kept
/// for outcomes, so that they arrive even if the program exits while the listener is stalled. What
/// had to wait is sent by a thread, which lives only as long as something waits.
final class Connection: Sendable {
  private struct State {
    /// This is nil while no listener is up.
    var socket: Socket?
    var outbox = Outbox()
    var hasThread = false
  }

  private let path: String
  private let state: Mutex<State>

  init(path: String) throws(ConnectionError) {
    self.path = path
    state = Mutex(State(socket: try Socket(path: path)))
  }

  func report(_ report: Report, inRow row: String? = nil) {
    state.withLock { state in
      state.outbox.add(report, inRow: row)
      flush(&state)
      let hasBacklog = state.socket != nil && state.outbox.hasUnsent
      if hasBacklog && !state.hasThread { state.hasThread = startThread() }
    }
  }

  func flush(within seconds: Double) -> Bool {
    let pauseInMicroseconds: UInt32 = 10_000
    let start = ContinuousClock.now
    while state.withLock({ $0.hasThread }) {
      guard (ContinuousClock.now - start) / .seconds(1) < seconds else { return false }
      usleep(pauseInMicroseconds)
    }
    return state.withLock { !$0.outbox.hasUnsent }
  }

  private func flush(_ state: inout State) {
    if let socket = state.socket, send(&state.outbox, over: socket) != .closed { return }
    state.socket = try? Socket(path: path)
    guard let socket = state.socket else { return }
    state.outbox.startOver()
    _ = send(&state.outbox, over: socket)
  }

  private func send(_ outbox: inout Outbox, over socket: Socket) -> Socket.Outcome {
    guard outbox.hasUrgent || socket.hasRoom else { return .full }
    var outcome = Socket.Outcome.sent
    outbox.drain { packet in
      outcome = socket.send(packet)
      return outcome == .sent
    }
    return outcome
  }

  private func sendBacklog() {
    while true {
      let socket = state.withLock { state -> Socket? in
        flush(&state)
        state.hasThread = state.socket != nil && state.outbox.hasUnsent
        return state.hasThread ? state.socket : nil
      }
      guard let socket else { return }
      socket.waitForRoom(milliseconds: -1)
    }
  }

  /// Returns false if the system has no thread to spare. The next report then tries again.
  private func startThread() -> Bool {
    // The thread inherits this mask, so that it never takes a signal meant for the program.
    var all = sigset_t()
    var before = sigset_t()
    sigfillset(&all)
    pthread_sigmask(SIG_BLOCK, &all, &before)
    defer { pthread_sigmask(SIG_SETMASK, &before, nil) }

    let reference = Unmanaged.passRetained(self)
    var thread = pthread_t()
    let result = pthread_create(
      &thread, nil,
      { pointer in
        guard let pointer else { return nil }
        Unmanaged<Connection>.fromOpaque(pointer).takeRetainedValue().sendBacklog()
        return nil
      }, reference.toOpaque())
    guard result == 0 else {
      reference.release()
      return false
    }
    pthread_detach(thread)
    return true
  }
}
