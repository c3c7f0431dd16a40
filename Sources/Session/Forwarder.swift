import CSystem
import Client
import Input
import Model
import System
import Wire

/// Carries a `Feeder`'s messages to a listener, and connects again when that is restarted.
package final class Forwarder: Destination {
  /// How long the job's end waits for a listener that is not reading.
  private static let patience: Seconds = 0.25
  /// More than a listener sends between two turns, and still an end for one that never stops.
  private static let mostResponsesInATurn = 256

  package private(set) var hasQuit = false
  package private(set) var hasEnded = false
  package let lacksDisplay: Bool? = false
  private let address: ListenerAddress
  private let wait: ServiceWait
  private var feeder: Feeder
  private var connection: ListenerConnection?
  /// Taken from the feeder, and not yet by the socket.
  private var outbox: ArraySlice<Message> = []
  private var endsBy: Seconds?

  /// Nil where no listener is up.
  package init?(_ address: ListenerAddress, role: Identity.Role) {
    do { connection = try ListenerConnection(address) } catch {
      guard error.code == EAGAIN else { return nil }
    }
    self.address = address
    wait = ServiceWait(paths: [address.socket])
    feeder = Feeder(Identity(role: role, of: getpid()))
    if let connection { use(connection) }
  }

  package var state: ProgressState { feeder.state }

  /// To the listener, this process is one job.
  package func addJob(_ role: Identity.Role) -> JobID { JobID(0) }

  package func receive(_ event: Event, image: File?, from job: JobID) {
    if event == .quit { hasQuit = true }
    let wasWaiting = feeder.wantsConnection
    let now = monotonicTime()
    if let objection = feeder.apply(Update(event, at: now, image: image)) { warnOnce(objection) }
    if feeder.wantsConnection && !wasWaiting { wait.tryAtOnce() }
  }

  package func start() { send(at: monotonicTime()) }

  package func endInput() {
    guard endsBy == nil else { return }
    endsBy = monotonicTime() + Forwarder.patience
    feeder.finish()
    wait.tryAtOnce()
  }

  package func interrupt() { endInput() }
  package func cancel() { endInput() }

  package func prepare(_ turn: inout Turn) {
    turn.watch(connection?.file)
    if feeder.wantsConnection { wait.prepare(&turn) }
    if outbox.isEmpty {
      turn.wake(at: feeder.deadline)
    } else {
      turn.watch(connection?.file, for: .writing)
    }
    if let endsBy { turn.wake(at: isOver ? 0 : endsBy) }
    if hasQuit && endsBy == nil { turn.wake(at: 0) }
  }

  package func handle(_ turn: Turn) {
    if hasQuit { endInput() }
    if turn.isReady(connection?.file) { readResponses(at: turn.now) }
    var isAbsent = false
    if feeder.wantsConnection && (endsBy != nil || wait.isDue(turn)) { isAbsent = !connect() }
    send(at: monotonicTime())
    // What the script does next must come after all this, even through the FIFO.
    if let endsBy { hasEnded = isOver || isAbsent || turn.now >= endsBy }
  }

  private var isOver: Bool { feeder.isDelivered && !feeder.wantsConnection }

  private func connect() -> Bool {
    guard let new = try? ListenerConnection(address) else {
      feeder.failedToConnect()
      return false
    }
    use(new)
    return true
  }

  private func use(_ new: ListenerConnection) {
    Socket.enlargeBuffer(of: new.file)
    connection = new
    wait.connected()
    feeder.connected()
  }

  private func disconnect(at now: Seconds) {
    connection = nil
    outbox = []
    feeder.disconnected()
    wait.disconnected(at: now)
  }

  private func readResponses(at now: Seconds) {
    for _ in 0..<Forwarder.mostResponsesInATurn {
      switch connection?.receive() {
      case .response(let response):
        for refusal in feeder.receive(response) { warnOnce(refusal.text) }
      case .hungUp: return disconnect(at: now)
      case .nothingYet, nil: return
      }
    }
  }

  private func send(at now: Seconds) {
    if outbox.isEmpty || endsBy != nil { outbox += feeder.takeMessages(at: now) }
    while let message = outbox.first, let connection {
      do {
        guard try connection.send(message) else { return }
        outbox.removeFirst()
      } catch {
        // A listener that is still there would take a hang-up for the job's death. So after an
        // error such as ENOBUFS, the message is tried again.
        guard error.code == EPIPE || error.code == ECONNRESET else { return pause() }
        readResponses(at: now)
        if self.connection != nil { disconnect(at: now) }
      }
    }
    outbox = []
  }

  /// The socket says that it has room, so the loop would otherwise spin.
  private func pause() { sleep(for: 0.002) }
}
