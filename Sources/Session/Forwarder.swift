import CSystem
import Client
import Input
import Model
import System
import Wire

/// Carries a `Feeder`'s messages to a listener, and connects again if the listener is restarted.
/// What it cannot deliver is left in the `Mailbox`.
package final class Forwarder: Destination {
  /// How long the job's end waits for a listener that is not reading.
  private static let patience: Seconds = 0.25
  /// This is more than a listener sends between two turns. The limit keeps a listener that never
  /// stops sending from holding up the loop.
  private static let mostResponsesInATurn = 256
  /// How long to sleep after a passing error in sending.
  private static let pauseAfterError: Seconds = 0.002

  package private(set) var hasQuit = false
  package private(set) var hasEnded = false
  package let hasHandedOver = false
  package let lacksDisplay: Bool? = false
  package let address: ListenerAddress
  /// Whether the listener was down at the start, so that nothing may show this job unless it does so
  /// itself. Inside a run that is never so, because that run waits for the next listener.
  package private(set) var needsOwnDisplay = false
  private let hasOwnFiles: Bool
  private let reconnection: ServiceWait
  private var feeder: Feeder
  private var connection: ListenerConnection?
  /// While this is open, a restarted listener can tell that this feeder lives.
  private var signature: File?
  /// The messages that have been taken from the feeder, but which the socket has not accepted yet.
  private var outbox: ArraySlice<Message> = []
  /// The time at which to give up on the listener. This is nil until the input is over.
  private var endsBy: Seconds?

  /// Returns nil if no listener is up, and none has left its state for a successor.
  package init?(_ address: ListenerAddress, as id: JobID, _ claimed: Identity) {
    var identity = claimed
    identity.origin = Identity.Origin.ofThisProcess()
    do {
      connection = try ListenerConnection(address)
    } catch {
      let isAbandoned = Caretaker.catchUp(at: address)?.isAbandoned == true
      let isInsideRun = identity.origin?.runs.isEmpty == false
      // What is left after `@quit` is only for the job that was under way.
      guard isInsideRun || !isAbandoned else { return nil }
      let isExpected = error.isAbsent && address.expectsListener
      if isInsideRun && !error.isAbsent && !error.isBusy { warn(error.failure.message) }
      guard error.isBusy || isExpected else { return nil }
      needsOwnDisplay = isExpected && !isInsideRun
    }
    if identity.role == .run, let script = identity.origin?.script {
      identity.origin?.script?.trace = (try? .descriptor(Processes.open(script.process))) ?? .none
      let mayGiveDone = identity.row == nil && identity.span == nil && identity.origin?.runs == []
      if mayGiveDone && script.startedAt == nil {
        warn("there is no /proc, so the end of this command's parent counts as that of its script")
      }
    }
    // This process then keeps its files itself.
    if needsOwnDisplay { identity.paths = JobPaths() }
    if let record = identity.paths.record, Path.isOwnStream(record) {
      warn("the listener cannot write to this command's \(record); give --record a file or a FIFO")
      identity.paths.record = nil
    }
    hasOwnFiles = !identity.paths.isEmpty
    self.address = address
    reconnection = ServiceWait(paths: [address.socket])
    feeder = Feeder(id, identity, process: getpid())
    if let connection { use(connection) } else { signIn() }
  }

  package var screen: Screen { Screen(feeder.alone) }
  package var revision: Int64 { feeder.alone.revision }

  package func takeMilestones() -> [Board.Milestone] {
    feeder.alone.measure(at: monotonicTime())
    return feeder.alone.takeMilestones()
  }

  /// Returns the same ID for every producer, because to the listener this process is one job.
  package func addJob(_ identity: Identity) -> JobID { feeder.id }

  package func receive(_ event: Event, image: File?, from job: JobID) {
    tell { $0.apply(Update(event, at: monotonicTime(), image: image)) }
  }

  package func obey(_ directive: Directive) {
    if directive == .quit { hasQuit = true }
    tell { $0.pass(directive) }
  }

  private func tell(_ news: (inout Feeder) -> String?) {
    let wantedConnection = feeder.wantsConnection
    if let objection = news(&feeder) { warnOnce(objection) }
    // A feeder that was evicted wants to connect again as soon as it has news.
    if feeder.wantsConnection && !wantedConnection { reconnection.tryAtOnce() }
  }

  package func start() {
    send(at: monotonicTime())
    leaveLetter()
  }

  package func endInput() {
    guard endsBy == nil else { return }
    endsBy = monotonicTime() + Forwarder.patience + address.timeForRecord
    feeder.finish()
    reconnection.tryAtOnce()
  }

  package func interrupt(from sender: Int32) { endInput() }
  package func cancel() { endInput() }

  package func prepare(_ turn: inout Turn) {
    turn.watch(connection?.file)
    if feeder.wantsConnection { reconnection.prepare(&turn) }
    if outbox.isEmpty {
      turn.wake(at: feeder.deadline)
    } else {
      turn.watch(connection?.file, for: .writing)
    }
    if let endsBy { turn.wake(at: isAllDelivered ? 0 : endsBy) }
    if hasQuit && endsBy == nil { turn.wake(at: 0) }
  }

  package func handle(_ turn: Turn) {
    if hasQuit { endInput() }
    if turn.isReady(connection?.file) { readResponses(at: turn.now) }
    var isListenerAbsent = false
    if feeder.wantsConnection {
      let shouldTry = endsBy != nil || reconnection.isDue(turn)
      if shouldTry { isListenerAbsent = !connect() }
    }
    send(at: monotonicTime())
    // The process stays until the listener has read everything, so that whatever the calling script
    // sends next comes later, even if it goes through the FIFO.
    if let endsBy { hasEnded = isAllDelivered || isListenerAbsent || turn.now >= endsBy }
    leaveLetter()
  }

  private func leaveLetter() {
    guard let letter = feeder.takeLetter(at: monotonicTime(), isLast: hasEnded) else {
      if hasEnded { keepRecord() }
      return
    }
    guard !address.leaveLetter(letter) else { return keepRecord() }
    feeder.letterFailed()
    if hasEnded && !outbox.isEmpty {
      warn("the listener at \(address.fifo) is not reading, and has missed the last updates")
    }
  }

  private func keepRecord() {
    // A feeder that has ended must count as gone.
    if hasEnded { signature = nil }
    let report = Caretaker.catchUp(at: address)
    if hasOwnFiles { for warning in report?.warnings ?? [] { warnOnce(warning) } }
  }

  private var isAllDelivered: Bool { feeder.isDelivered && !feeder.wantsConnection }

  /// Tries once to connect, and returns whether that worked.
  private func connect() -> Bool {
    guard let opened = try? ListenerConnection(address) else {
      feeder.failedToConnect()
      return false
    }
    use(opened)
    return true
  }

  private func use(_ opened: ListenerConnection) {
    Socket.enlargeBuffer(of: opened.file)
    connection = opened
    signIn()
    reconnection.connected()
    feeder.connected()
  }

  private func signIn() { signature = Mailbox(path: address.mailbox).signIn(as: feeder.id) }

  private func disconnect(at now: Seconds) {
    // A listener that has ended for good has removed the mailbox.
    if signature?.status?.isDeleted != false { signature = nil }
    connection = nil
    outbox = []
    feeder.disconnected()
    reconnection.disconnected(at: now)
  }

  private func readResponses(at now: Seconds) {
    for _ in 0..<Forwarder.mostResponsesInATurn {
      switch connection?.receive() {
      case .response(let response):
        if let refusal = feeder.receive(response) { warnOnce(refusal) }
      case .answer: break
      case .hungUp:
        disconnect(at: now)
        return
      case .nothingYet, nil: return
      }
    }
  }

  /// Sends as many of the feeder's messages as the socket has room for.
  private func send(at now: Seconds) {
    if outbox.isEmpty || endsBy != nil { outbox += feeder.takeMessages(at: now) }
    while let message = outbox.first, let connection {
      do {
        guard try connection.send(message) else { return }
        outbox.removeFirst()
      } catch {
        guard error.code == EPIPE || error.code == ECONNRESET else {
          // A listener that is still there would take a hang-up for the job's death. So after an
          // error such as ENOBUFS, the message is tried again. The socket says that it has room, so
          // without a pause the loop would spin.
          sleep(for: Forwarder.pauseAfterError)
          return
        }
        readResponses(at: now)
        if self.connection != nil { disconnect(at: now) }
      }
    }
    outbox = []
  }
}
