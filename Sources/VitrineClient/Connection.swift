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
    var report = Report()
    /// The socket has been given all entries up to this serial.
    var sentSerial: Int64 = 0
    var hasThread = false

    var hasUnsent: Bool { sentSerial < report.lastSerial }
  }

  private let path: String
  private let state: Mutex<State>

  init(path: String) throws(ConnectionError) {
    self.path = path
    state = Mutex(State(socket: try Socket(path: path)))
  }

  func report(_ event: Event) {
    state.withLock { state in
      state.report.add(event, at: 0)
      flush(&state)
      let hasBacklog = state.socket != nil && state.hasUnsent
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
    return state.withLock { !$0.hasUnsent }
  }

  private func flush(_ state: inout State) {
    if let socket = state.socket, send(&state, over: socket) != .closed { return }
    state.socket = try? Socket(path: path)
    guard let socket = state.socket else { return }
    state.report.forgetHistory(upTo: state.sentSerial)
    state.sentSerial = 0
    _ = send(&state, over: socket)
  }

  private func send(_ state: inout State, over socket: Socket) -> Socket.Outcome {
    guard state.report.lastUrgentSerial > state.sentSerial || socket.hasRoom else { return .full }
    for entry in state.report.entries(after: state.sentSerial) {
      var packet = WireWriter()
      packet.byte(WireWriter.eventRequest)
      packet.event(entry.event)
      let outcome = socket.send(packet.bytes)
      guard outcome == .sent else { return outcome }
      state.sentSerial = entry.serial
    }
    state.sentSerial = state.report.lastSerial
    return .sent
  }

  private func sendBacklog() {
    while true {
      let socket = state.withLock { state -> Socket? in
        flush(&state)
        state.hasThread = state.socket != nil && state.hasUnsent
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

extension Connection {
  /// Reports a change to a row, or to the whole if `row` is nil.
  func report(_ change: Change, _ text: String?, inRow row: String? = nil) {
    let kept = text?.fittingPacket
    report(row.map { .row(id: $0, change, kept) } ?? .work(change, kept))
  }

  func report(share: Double, _ text: String?, inRow row: String? = nil) {
    if !share.isNaN { report(.progress(Position(share)), text, inRow: row) }
  }
}

extension String {
  /// The start of a text. The listener shows no more, and three such texts fit into one packet.
  var fittingPacket: String {
    let longest = 4096
    return utf8.count <= longest ? self : String(decoding: utf8.prefix(longest), as: UTF8.self)
  }
}
