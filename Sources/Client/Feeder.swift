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
/// It holds the job's whole state. While the listener has not confirmed what it was sent, new
/// values only replace each other here, so the socket always has room left for the outcome.
package struct Feeder {
  private struct Connection {
    var hasGreeted = false
    var sentAt = -Seconds.infinity
    /// Packets that the listener is not known to have read.
    var unconfirmed = 0
    /// How many of those the confirmation that is under way will cover. There is never more than
    /// one, because a listener of version 1 answers several with one.
    var beingConfirmed: Int?
    /// The listener has said that it drops this connection to make room.
    var isEvicted = false
  }

  private enum Link {
    case up(Connection)
    case down
    /// To connect again before there is news would only push another client out.
    case evicted
  }

  /// Faster than any display.
  private static let sendingInterval: Seconds = 0.008
  /// With so many unread, only the job's end is still sent. A socket holds about 270.
  private static let mostUnconfirmed = 64

  private let identity: Identity
  private var job = JobState()
  private var facts: SharedFacts?
  private var link = Link.down
  private var isFinishing = false

  package init(_ identity: Identity) { self.identity = identity }

  /// What the job would show if it were alone.
  package var state: ProgressState { job.alone }

  private var connection: Connection? {
    get { if case .up(let connection) = link { connection } else { nil } }
    set { if let newValue { link = .up(newValue) } }
  }

  package var wantsConnection: Bool { if case .down = link { true } else { false } }

  /// The listener has read all that there is to say.
  package var isDelivered: Bool { !job.hasUnsentEntries && connection?.unconfirmed ?? 0 == 0 }

  /// Returns why the update was left out, where a user would want to be told.
  package mutating func apply(_ update: Update) -> String? {
    if case .evicted = link { link = .down }
    return job.apply(update)
  }

  /// No more updates will come, so nothing is held back any longer.
  package mutating func finish() { isFinishing = true }

  /// It may be a new listener, so it is told everything.
  package mutating func connected() {
    link = .up(Connection())
    job.markAllUnsent()
  }

  package mutating func disconnected() {
    link = connection?.isEvicted == true && isDelivered ? .evicted : .down
  }

  /// There is no listener, and `@release` and `@quit` are not for a later one.
  package mutating func failedToConnect() { job.dropOrders() }

  /// Returns what the listener refused.
  package mutating func receive(_ response: Response) -> [Refusal] {
    switch response {
    case .welcome: return []
    case .facts(let told):
      facts = told
      return []
    case .confirmed(let refusals):
      guard var changed = connection else { return [] }
      changed.isEvicted = refusals.contains { $0.isEviction }
      if !changed.isEvicted {
        changed.unconfirmed -= changed.beingConfirmed ?? 0
        changed.beingConfirmed = nil
      }
      connection = changed
      return refusals.filter { !$0.isEviction }
    }
  }

  /// When `takeMessages` will have any.
  package var deadline: Seconds {
    guard let connection else { return .infinity }
    let needsConfirmation = connection.unconfirmed > 0 && connection.beingConfirmed == nil
    return needsConfirmation ? -.infinity : timeForEntries(on: connection)
  }

  private func timeForEntries(on connection: Connection) -> Seconds {
    guard connection.hasGreeted else { return -.infinity }
    guard job.hasUnsentEntries else { return .infinity }
    if isFinishing { return -.infinity }
    let isUrgent = job.lastUrgentSerial > job.sentSerial
    if isUrgent && connection.unconfirmed < Feeder.mostUnconfirmed { return -.infinity }
    guard connection.beingConfirmed == nil else { return .infinity }
    return connection.sentAt + Feeder.sendingInterval
  }

  /// What to send now, in order.
  package mutating func takeMessages(at now: Seconds) -> [Message] {
    guard var changed = connection, now >= deadline else { return [] }
    var messages: [Message] = []
    if now >= timeForEntries(on: changed) {
      if !changed.hasGreeted {
        messages.append(Message(.greeting(identity, sentAt: now)))
        if let facts { messages.append(Message(.facts(facts))) }
      }
      for update in job.takeUnsent() {
        let stamp = Request.Stamp(sentAt: now, age: now - update.time)
        messages.append(Message(.event(update.event, stamp), passing: update.image))
      }
      changed.hasGreeted = true
      changed.sentAt = now
      changed.unconfirmed += messages.count
    }
    if changed.beingConfirmed == nil {
      messages.append(Message(.confirm(.read)))
      changed.beingConfirmed = changed.unconfirmed
    }
    connection = changed
    return messages
  }
}
