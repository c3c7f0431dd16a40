import Client
import Model
import System
import Wire

/// A `run` or a pipe that feeds the listener. It drives a real `Feeder` as `Forwarder` does.
final class FakeFeeder: Actor {
  /// A time in which the feeder sends values by itself.
  struct Flood {
    let until: Seconds
    let interval: Seconds
    var nextValueAt: Seconds = 0
  }

  /// How long the job's end waits for a listener that is not reading, as in `Forwarder`.
  private static let patience: Seconds = 0.25
  /// How long a feeder takes to notice a new listener's socket.
  private static let reconnectionDelays: ClosedRange<Seconds> = 0.001...0.12

  let id: JobID
  let identity: Identity
  /// The step or span that this job entered, if any.
  var span: Span?
  private(set) var connection: Connection?
  /// Whether the process has exited or has been killed.
  private(set) var isGone = false
  /// The time at which to give up on the listener. This is nil until the job is over.
  private(set) var endsBy: Seconds?
  var flood: Flood?

  private unowned let world: World
  private var feeder: Feeder
  /// When the feeder next reads its socket.
  private var wakeAt = Seconds.infinity
  /// When the feeder next tries to connect.
  private var retryAt = Seconds.infinity

  init(_ id: JobID, _ identity: Identity, in world: World) {
    self.identity = identity
    self.world = world
    self.id = id
    feeder = Feeder(id, identity, process: 1)
    world.machine.livingFeeders.append(id)
    world.stage.actors.append(self)
    connect()
  }

  var name: Int64 { id.number - JobID.firstOfFeeders }
  var isRun: Bool { identity.role == .run }
  /// Whether the job is still under way, and so can say more.
  var isLive: Bool { !isGone && endsBy == nil }
  var isConnected: Bool { connection?.isClosedByListener == false }
  var isDelivered: Bool { isConnected && feeder.isDelivered }

  /// Whether the job may have news that a listener reads only after newer news. That is so if its
  /// socket is crowded, or if it has yet to notice that the listener has died.
  var hasLateNews: Bool {
    guard let connection, !isGone, !feeder.isDelivered else { return false }
    return connection.isClosedByListener || connection.requests.count > 50
  }

  var wakeTime: Seconds {
    min(wakeAt, retryAt, feeder.deadline, endsBy ?? .infinity, flood?.nextValueAt ?? .infinity)
  }

  func emit(_ event: Event) {
    world.stage.trace("job \(name): \(event)")
    _ = feeder.apply(Update(event, at: world.stage.now))
  }

  /// Ends the job in an orderly way. The process exits when all is delivered, or gives up.
  func finish() {
    feeder.finish()
    flood = nil
    endsBy = world.stage.now + FakeFeeder.patience
    wake()
  }

  func exit() {
    isGone = true
    connection?.isClosedByClient = true
    world.machine.livingFeeders.removeAll { $0 == id }
    world.host?.notify()
    world.stage.actors.removeAll { $0 === self }
  }

  /// Stands in for inotify, which tells a real feeder that the listener's socket has appeared.
  func listenerAppeared() {
    retryAt = world.stage.now + world.stage.number(FakeFeeder.reconnectionDelays)
  }

  func wake() {
    let now = world.stage.now
    wakeAt = .infinity
    continueFlood(at: now)
    readResponses()
    if feeder.wantsConnection && (now >= retryAt || endsBy != nil) { connect() }
    if now >= retryAt { retryAt = .infinity }
    send()
    let isOver = endsBy.map { connection == nil || feeder.isDelivered || now >= $0 } ?? false
    if let letter = feeder.takeLetter(at: now, isLast: isOver) {
      world.machine.mailbox.append(Machine.Mail(bytes: Letter.bytes(of: letter), feeder: id))
      world.host?.notify()
    }
    if isOver { exit() }
  }

  private func continueFlood(at now: Seconds) {
    guard var continued = flood, now >= continued.nextValueAt else { return }
    continued.nextValueAt = now + continued.interval
    flood = now < continued.until ? continued : nil
    world.sendValue(from: self)
  }

  private func readResponses() {
    for bytes in connection?.responses ?? [] {
      let refusals = feeder.receive(Response(bytes[...])!)
      world.stage.require(.ownRefusals, refusals == nil)
    }
    connection?.responses = []
    if connection?.isClosedByListener == true {
      connection = nil
      feeder.disconnected()
    }
  }

  private func connect() {
    connection = world.host?.connect()
    guard let connection else {
      feeder.failedToConnect()
      return
    }
    connection.notifyClient = { [weak self, stage = world.stage] in
      if let self { wakeAt = min(wakeAt, stage.soon()) }
    }
    feeder.connected()
  }

  private func send() {
    let messages = feeder.takeMessages(at: world.stage.now)
    guard let connection, !messages.isEmpty else { return }
    connection.requests += messages.map { $0.request.bytes }
    world.stage.require(.socketHasRoom, connection.requests.count <= Connection.capacity)
    world.host?.notify()
  }
}
