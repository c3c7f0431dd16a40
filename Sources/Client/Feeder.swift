import Model
import System
import Wire

/// Decides what to tell a listener of one job, and when. It has no I/O and no clock.
///
/// While the listener has not confirmed what it was sent, new values only replace each other in the
/// feeder's `Report`, so the socket always has room left for the outcome. Urgent updates, such as a
/// title or an outcome, do not wait for the confirmation. For example:
///
///     what happens              what is sent             unconfirmed packets
///     it connects, holding 10%  greeting, 10%, confirm   2
///     the job says 20%, 30%     nothing                  2
///     the job says @title A     30%, @title A            4
///     the listener confirms     confirm                  2
///     the listener confirms     nothing                  0
///
/// The 20% is never sent. After the last row, `isDelivered` is true.
package struct Feeder {
  /// What a request to confirm covers.
  private struct Batch {
    let packets: Int
    let lastSerial: Int64
  }

  /// What has happened on one connection to a listener.
  private struct Connection {
    var hasGreeted = false
    /// When the greeting or updates were last sent.
    var sentAt = -Seconds.infinity
    /// The number of packets that the listener is not known to have read. Requests to confirm are
    /// not counted.
    var unconfirmed = 0
    /// What the awaited confirmation will cover, or nil if none is awaited.
    var beingConfirmed: Batch?
    /// Whether the listener has said that it drops this connection to make room.
    var isEvicted = false
  }

  private enum Link {
    case up(Connection)
    case down
    /// The listener dropped this feeder to make room. Connecting again before there is news would
    /// only push another client out.
    case evicted
  }

  /// The least time between two sendings of values. It is shorter than a frame of any display.
  private static let sendingInterval: Seconds = 0.008
  /// With this many packets unconfirmed, urgent updates wait too, and only the job's end is still
  /// sent at once. A socket holds about 270 packets.
  private static let mostUnconfirmed = 64
  /// After so many letters, the rest waits for the job's end, so that the mailbox has room for that.
  private static let mostLetters = 64

  package let id: JobID
  /// What the job would show if it were alone.
  package var alone = Board(ProgressState())
  private let identity: Identity
  private let process: Int32
  private var report = Report()
  /// The picture of the last `@image`, with that event's serial.
  private var image: (serial: Int64, file: File?) = (0, nil)
  private var directives: [Directive] = []
  private var sentSerial: Int64 = 0
  private var confirmedSerial: Int64 = 0
  /// What has gone into the mailbox since the last connection was made.
  private var mailedSerial: Int64 = 0
  private var letterCount = 0
  private var link = Link.down
  private var isFinishing = false

  package init(_ id: JobID, _ identity: Identity, process: Int32) {
    self.id = id
    self.identity = identity
    self.process = process
    var withoutOthers = identity
    withoutOthers.origin = Identity.Origin(script: identity.origin?.script)
    alone.add(id, withoutOthers)
  }

  /// Whether the owner should try to connect to a listener.
  package var wantsConnection: Bool {
    if case .down = link { true } else { false }
  }

  /// Whether a listener has read all that there is to say.
  package var isDelivered: Bool {
    if case .up(let connection) = link, connection.unconfirmed > 0 { return false }
    return confirmedSerial == report.lastSerial && directives.isEmpty
  }

  /// Takes one event of the job. Returns why it was refused, or nil if it was not.
  package mutating func apply(_ update: Update) -> String? {
    guard let event = alone.route(update.event, from: id) else { return nil }
    let refusal = alone.apply(Update(event, at: update.time), from: id)
    guard refusal == nil || event.isFailure else { return refusal }
    if case .evicted = link { link = .down }
    report.add(event, at: update.time)
    if case .label(.image, _) = event { image = (report.lastSerial, update.image) }
    return refusal
  }

  /// Takes a directive for the listener. Returns why it was refused, or nil if it was not.
  package mutating func pass(_ directive: Directive) -> String? {
    guard !directives.contains(directive) else { return nil }
    guard directives.count < Limits.releases || directive.endsListening else {
      return Limits.tooManyReleases
    }
    if case .evicted = link { link = .down }
    directives.append(directive)
    return nil
  }

  /// Notes that no more updates will come, so that nothing is held back any longer.
  package mutating func finish() { isFinishing = true }

  package mutating func connected() {
    link = .up(Connection())
    mailedSerial = 0
    letterCount = 0
  }

  package mutating func disconnected() {
    guard case .up(let connection) = link else { return }
    if connection.isEvicted {
      sentSerial = confirmedSerial
      link = isDelivered ? .evicted : .down
      return
    }
    // The next listener is told everything, and passes over what its predecessor has saved.
    report.forgetHistory(upTo: confirmedSerial)
    sentSerial = 0
    link = .down
  }

  /// Notes that there is no listener. Directives are dropped, since they are not for a later one.
  package mutating func failedToConnect() { directives = [] }

  /// Takes in one response. Returns what the listener refused, or nil if it refused nothing.
  package mutating func receive(_ response: Response) -> String? {
    guard case .up(var connection) = link else { return nil }
    defer { link = .up(connection) }
    switch response {
    case .status, .picture, .cue: return nil
    case .evicted:
      connection.isEvicted = true
      return nil
    case .confirmed(let refusals):
      if let batch = connection.beingConfirmed {
        connection.unconfirmed -= batch.packets
        confirmedSerial = max(confirmedSerial, batch.lastSerial)
      }
      connection.beingConfirmed = nil
      return refusals.isEmpty ? nil : refusals
    }
  }

  /// The time from which `takeMessages` has something to send. Minus infinity means at once, and
  /// infinity means not until something happens.
  package var deadline: Seconds {
    guard case .up(let connection) = link else { return .infinity }
    let needsConfirmation = connection.unconfirmed > 0 && connection.beingConfirmed == nil
    return needsConfirmation ? -.infinity : deadlineForUpdates(on: connection)
  }

  /// The time from which the greeting or the job's unsent updates may be sent.
  private func deadlineForUpdates(on connection: Connection) -> Seconds {
    guard connection.hasGreeted else { return -.infinity }
    guard sentSerial < report.lastSerial || !directives.isEmpty else { return .infinity }
    if isFinishing { return -.infinity }
    let isUrgent = report.lastUrgentSerial > sentSerial || !directives.isEmpty
    if isUrgent && connection.unconfirmed < Feeder.mostUnconfirmed { return -.infinity }
    guard connection.beingConfirmed == nil else { return .infinity }
    return connection.sentAt + Feeder.sendingInterval
  }

  /// Returns the messages to send now, in order, and counts them as sent.
  package mutating func takeMessages(at now: Seconds) -> [Message] {
    guard case .up(var connection) = link, now >= deadline else { return [] }
    var messages: [Message] = []
    if now >= deadlineForUpdates(on: connection) {
      if !connection.hasGreeted { messages.append(greeting(at: now)) }
      messages += events(after: sentSerial, at: now) + directives.map { Message(.directive($0)) }
      sentSerial = report.lastSerial
      directives = []
      connection.hasGreeted = true
      connection.sentAt = now
      connection.unconfirmed += messages.count
    }
    if connection.beingConfirmed == nil {
      messages.append(Message(.confirm(.read)))
      connection.beingConfirmed = Batch(packets: connection.unconfirmed, lastSerial: sentSerial)
    }
    link = .up(connection)
    return messages
  }

  /// What to leave in the mailbox now, or nil if nothing. `isLast` means that the process is about to
  /// exit.
  ///
  /// While no listener is up, urgent news goes there at once. The next listener then finds the news of
  /// all producers together, and can put it in order.
  package mutating func takeLetter(at now: Seconds, isLast: Bool) -> [Request]? {
    let toldSerial = max(confirmedSerial, mailedSerial)
    let isUrgent =
      wantsConnection && report.lastUrgentSerial > toldSerial && letterCount < Feeder.mostLetters
    guard isUrgent || (isLast && report.lastSerial > toldSerial) else { return nil }
    if mailedSerial == 0 { report.forgetHistory(upTo: confirmedSerial) }
    let messages = [greeting(at: now)] + events(after: mailedSerial, at: now)
    mailedSerial = report.lastSerial
    letterCount += 1
    return messages.map { $0.request }
  }

  /// Notes that the last letter could not be left, so that the next one repeats it.
  package mutating func letterFailed() { mailedSerial = 0 }

  private func greeting(at now: Seconds) -> Message {
    var trace: File?
    if case .descriptor(let file) = identity.origin?.script?.trace { trace = file }
    let greeting = Greeting(job: id, identity, process: process, sentAt: now)
    return Message(.greeting(greeting), passing: trace)
  }

  private func events(after serial: Int64, at now: Seconds) -> [Message] {
    report.entries(after: serial).compactMap { entry in
      let isLastImage = entry.serial == image.serial
      // The files of earlier pictures are closed.
      if case .label(.image, _) = entry.event, !isLastImage { return nil }
      let stamp = Request.Stamp(serial: entry.serial, sentAt: now, age: now - entry.time)
      return Message(.event(entry.event, stamp), passing: isLastImage ? image.file : nil)
    }
  }
}
