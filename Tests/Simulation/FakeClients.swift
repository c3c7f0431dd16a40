/// A `run` or a pipe that feeds the listener: it does what `Forwarder` does.
final class FakeFeeder: Actor {
  let identity: Identity
  /// The step or span that it entered.
  var span: Span?
  private(set) var connection: Connection?
  private(set) var isGone = false
  private(set) var endsBy: Seconds?
  /// It sends values by itself until then, so many seconds apart.
  var flood: (until: Seconds, interval: Seconds, next: Seconds)?

  private unowned let world: SharedDisplay
  private var feeder: Feeder
  private var wakeAt = Seconds.infinity
  private var retryAt = Seconds.infinity

  init(_ identity: Identity, in world: SharedDisplay) {
    self.identity = identity
    self.world = world
    feeder = Feeder(identity)
    world.stage.actors.append(self)
    connect()
  }

  var isRun: Bool { identity.role == .run }
  var isLive: Bool { !isGone && endsBy == nil }
  var isConnected: Bool { connection?.isClosedByListener == false }
  var isDelivered: Bool { isConnected && feeder.isDelivered }

  var wakeTime: Seconds {
    min(wakeAt, retryAt, feeder.deadline, endsBy ?? .infinity, flood?.next ?? .infinity)
  }

  func emit(_ event: Event) {
    world.stage.trace("job \(identity.process): \(event)")
    _ = feeder.apply(Update(event, at: world.stage.now))
  }

  func finish() {
    feeder.finish()
    flood = nil
    endsBy = world.stage.now + 0.25
    wake()
  }

  func exit() {
    isGone = true
    connection?.isClosedByClient = true
    world.host?.notify()
    world.stage.actors.removeAll { $0 === self }
  }

  /// For the listener's socket appearing, which inotify tells of.
  func listenerAppeared() { retryAt = world.stage.now + world.stage.number(0.001...0.12) }

  func wake() {
    let stage = world.stage
    wakeAt = .infinity
    if let (until, interval, next) = flood, stage.now >= next {
      flood = stage.now < until ? (until, interval, stage.now + interval) : nil
      world.sendValue(from: self)
    }
    for bytes in connection?.responses ?? [] {
      stage.require(.ownRefusals, feeder.receive(Response(bytes[...])!).isEmpty)
    }
    connection?.responses = []
    if connection?.isClosedByListener == true {
      connection = nil
      feeder.disconnected()
    }
    if feeder.wantsConnection && (stage.now >= retryAt || endsBy != nil) { connect() }
    if stage.now >= retryAt { retryAt = .infinity }
    send()
    guard let endsBy else { return }
    if connection == nil || feeder.isDelivered || stage.now >= endsBy { exit() }
  }

  private func connect() {
    connection = world.host?.connect()
    guard let connection else { return feeder.failedToConnect() }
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

/// A `vitrine send --wait` that is waiting.
final class Waiter {
  let event: Event
  let sentAt: Seconds
  let connection: Connection
  /// The refusals in its answer, once that has come.
  private(set) var answer: [Refusal]?

  /// Without `waits`, it leaves at once, as `send` does with a listener that is slow.
  init?(_ event: Event, waits: Bool, to host: Host?, at now: Seconds) {
    guard let host, let connection = host.connect() else { return nil }
    self.event = event
    self.connection = connection
    sentAt = now
    let requests: [Request] = [
      .greeting(Identity(role: .script), sentAt: now), .event(event),
      .confirm(waits ? .shown : .read),
    ]
    connection.requests = requests.map { $0.bytes }
    connection.isClosedByClient = !waits
    host.notify()
  }

  func readResponses() {
    for bytes in connection.responses {
      if case .confirmed(let refusals) = Response(bytes[...]) { answer = refusals }
    }
    connection.responses = []
  }
}
