import Model
import System
import Wire

/// A request, and the file that goes with it.
package struct Message {
  package let request: Request
  package let file: File?

  package init(_ request: Request, passing file: File? = nil) {
    self.request = request
    self.file = file
  }
}

/// Decides what to tell a listener of one job, and when. It has no I/O and no clock.
///
/// A feeder holds the job's whole state. While the listener has not confirmed what it was sent, new
/// values only replace each other here, so the socket always has room left for the outcome. Urgent
/// updates, such as a title or an outcome, do not wait for the confirmation. For example:
///
///     what happens              what is sent             unconfirmed  beingConfirmed
///     it connects, holding 10%  greeting, 10%, confirm   2            2
///     the job says 20%, 30%     nothing                  2            2
///     the job says @title A     30%, @title A            4            2
///     the listener confirms     confirm                  2            2
///     the listener confirms     nothing                  0            nil
///
/// The 20% is never sent. After the last row, `isDelivered` is true.
package struct Feeder {
  /// What has happened on one connection to a listener.
  private struct Connection {
    var hasGreeted = false
    /// When the greeting or updates were last sent.
    var sentAt = -Seconds.infinity
    /// The number of packets that the listener is not known to have read. Requests to confirm are
    /// not counted.
    var unconfirmed = 0
    /// How many of the unconfirmed packets the awaited confirmation will cover, or nil if none is
    /// awaited. Only one is asked for at a time, because a listener of version 1 answers several
    /// requests with one confirmation.
    var beingConfirmed: Int?
    /// Whether the listener has said that it drops this connection to make room.
    var isEvicted = false
  }

  private enum Link {
    case up(Connection)
    case down
    /// The listener dropped this feeder to make room, after reading all that it had sent.
    /// Connecting again before there is news would only push another client out.
    case evicted
  }

  /// The least time between two sendings of values. It is shorter than a frame of any display.
  private static let sendingInterval: Seconds = 0.008
  /// With this many packets unconfirmed, urgent updates wait too, and only the job's end is still
  /// sent at once. A socket holds about 270 packets.
  private static let mostUnconfirmed = 64

  private let identity: Identity
  private var job = JobState()
  /// The facts that a listener last told this feeder, to be handed to the next listener.
  private var facts: SharedFacts?
  private var link = Link.down
  private var isFinishing = false

  package init(_ identity: Identity) { self.identity = identity }

  /// What the job would show if it were alone.
  package var state: ProgressState { job.alone }

  /// The connection, or nil if the link is not up. Assigning nil does nothing.
  private var connection: Connection? {
    get { if case .up(let connection) = link { connection } else { nil } }
    set { if let newValue { link = .up(newValue) } }
  }

  /// Whether the owner should try to connect to a listener.
  package var wantsConnection: Bool {
    if case .down = link { true } else { false }
  }

  /// Whether the listener has read all that there is to say.
  package var isDelivered: Bool {
    let unconfirmed = connection?.unconfirmed ?? 0
    return !job.hasUnsentEntries && unconfirmed == 0
  }

  /// Adds one update. Returns a warning for the user if a limit kept it out, and otherwise nil.
  package mutating func apply(_ update: Update) -> String? {
    if case .evicted = link { link = .down }
    return job.apply(update)
  }

  /// Notes that no more updates will come, so that nothing is held back any longer.
  package mutating func finish() { isFinishing = true }

  /// Notes a new connection. The listener may be a new one too, so it will be told everything.
  package mutating func connected() {
    link = .up(Connection())
    job.markAllUnsent()
  }

  package mutating func disconnected() {
    let wasEvicted = connection?.isEvicted == true
    link = wasEvicted && isDelivered ? .evicted : .down
  }

  /// Notes that there is no listener. `@release` and `@quit` are dropped, because they are not
  /// meant for a later one.
  package mutating func failedToConnect() { job.dropOrders() }

  /// Takes in one response. Returns what the listener refused, apart from an eviction.
  package mutating func receive(_ response: Response) -> [Refusal] {
    switch response {
    case .welcome, .status, .picture: return []
    case .facts(let told):
      facts = told
      return []
    case .confirmed(let refusals):
      guard var updated = connection else { return [] }
      // An eviction has the form of a confirmation, but confirms nothing.
      updated.isEvicted = refusals.contains { $0.isEviction }
      if !updated.isEvicted {
        updated.unconfirmed -= updated.beingConfirmed ?? 0
        updated.beingConfirmed = nil
      }
      connection = updated
      return refusals.filter { !$0.isEviction }
    }
  }

  /// The time from which `takeMessages` has something to send. Minus infinity means at once, and
  /// infinity means not until something happens.
  package var deadline: Seconds {
    guard let connection else { return .infinity }
    let needsConfirmation = connection.unconfirmed > 0 && connection.beingConfirmed == nil
    return needsConfirmation ? -.infinity : deadlineForUpdates(on: connection)
  }

  /// The time from which the greeting or the job's unsent updates may be sent.
  private func deadlineForUpdates(on connection: Connection) -> Seconds {
    guard connection.hasGreeted else { return -.infinity }
    guard job.hasUnsentEntries else { return .infinity }
    if isFinishing { return -.infinity }
    let isUrgent = job.lastUrgentSerial > job.sentSerial
    if isUrgent && connection.unconfirmed < Feeder.mostUnconfirmed { return -.infinity }
    guard connection.beingConfirmed == nil else { return .infinity }
    return connection.sentAt + Feeder.sendingInterval
  }

  /// Returns the messages to send now, in order, and counts them as sent.
  package mutating func takeMessages(at now: Seconds) -> [Message] {
    guard var updated = connection, now >= deadline else { return [] }
    var messages: [Message] = []
    if now >= deadlineForUpdates(on: updated) {
      if !updated.hasGreeted {
        messages.append(Message(.greeting(identity, sentAt: now)))
        if let facts { messages.append(Message(.facts(facts))) }
      }
      for update in job.takeUnsent() {
        let stamp = Request.Stamp(sentAt: now, age: now - update.time)
        messages.append(Message(.event(update.event, stamp), passing: update.image))
      }
      updated.hasGreeted = true
      updated.sentAt = now
      updated.unconfirmed += messages.count
    }
    if updated.beingConfirmed == nil {
      messages.append(Message(.confirm(.read)))
      updated.beingConfirmed = updated.unconfirmed
    }
    connection = updated
    return messages
  }
}
