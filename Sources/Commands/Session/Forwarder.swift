import CSystem
import Input
import ProgressModel
import System

/// Feeds a listener. If that is slow, events are merged; if it is gone, they are dropped.
final class Forwarder: Destination {
  private static let sendingInterval: Seconds = 0.008
  private static let reconnectingInterval: Seconds = 1
  /// How long the last events wait for a listener that is not reading.
  private static let patience: Seconds = 0.25

  private(set) var state = ProgressState()
  private(set) var wantsToQuit = false
  let isReplaced = false
  private let address: ListenerAddress
  private var connection: ListenerConnection?
  private var queue = EventQueue()
  private var (nextSending, nextConnecting): (Seconds, Seconds) = (0, 0)
  private var isFull = false

  /// Nil where no listener is up.
  init?(_ address: ListenerAddress) {
    self.address = address
    do { connection = try ListenerConnection(address) } catch {
      guard error.code == EAGAIN else { return nil }
    }
  }

  func receive(_ event: Event) {
    wantsToQuit = wantsToQuit || event == .quit
    state.apply(event)
    queue.append(event)
  }

  func prepare(_ turn: inout Turn) {
    guard !queue.events.isEmpty else { return }
    if isFull {
      turn.watch(connection?.file, for: .writing)
    } else {
      turn.wake(at: connection == nil ? nextConnecting : nextSending)
    }
  }

  func handle(_ turn: Turn) {
    guard !queue.events.isEmpty, turn.now >= nextSending || isFull else { return }
    nextSending = turn.now + Forwarder.sendingInterval
    flush(at: turn.now, by: 0)
  }

  private func flush(at now: Seconds, by deadline: Seconds) {
    isFull = false
    while let event = queue.events.first {
      if connection == nil && now >= nextConnecting {
        (connection, nextConnecting) = (
          try? ListenerConnection(address), now + Forwarder.reconnectingInterval
        )
      }
      guard let connection else {
        queue = EventQueue()
        return
      }
      do {
        isFull = try !connection.send(.event(event), by: deadline)
        if isFull { return }
        queue.removeFirst()
      } catch {
        self.connection = nil
      }
    }
  }

  func conclude(in loop: MainLoop) {
    let now = monotonicTime()
    nextConnecting = 0
    flush(at: now, by: now + Forwarder.patience)
    // What the script does next must come after this, even through the FIFO.
    _ = connection?.confirm(.read, by: now + Forwarder.patience)
  }
}
