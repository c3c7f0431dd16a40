/// A process with a real `Session`. It does what `Supervisor` and `Listener` do, on the stage's
/// clock.
final class Host: Actor {
  /// A session that must be advanced more often than this at one instant counts as spinning.
  private static let mostAdvancesAtOnce = 100

  var session: Session
  private(set) var renderer: FakeRenderer?
  private(set) var connections: [Connection] = []
  private(set) var isListening = true
  private(set) var endedAt: Seconds?
  /// The screens whose hand-over a client has been told of.
  var handedOver: [String] = []
  /// What the last renderer showed when it finished.
  var lastPicture: ProgressState?
  /// The process does not run until this time.
  var stalledUntil: Seconds = 0
  /// Whether attempts to start a renderer fail.
  var failsToFork = false

  private let stage: Stage
  private var wakeAt: Seconds = 0
  /// When the clients were last read.
  private var lastRound: Seconds
  private var lastID: Int64 = 0
  /// Whether a renderer has gone while it held the console, which has not been restored since.
  private var isConsoleBroken = false

  init(_ plan: SessionPlan, on stage: Stage) {
    self.stage = stage
    session = Session(plan, initial: ProgressState(), at: stage.now)
    lastRound = stage.now
    stage.actors.append(self)
  }

  var wakeTime: Seconds {
    endedAt == nil ? max(stalledUntil, min(wakeAt, session.deadline)) : .infinity
  }

  /// Whether all packets in both directions have been read, and all hang-ups noticed.
  var isCaughtUp: Bool {
    connections.allSatisfy { $0.requests.isEmpty && $0.responses.isEmpty && !$0.isClosedByClient }
  }

  /// Wakes the process soon, because there is something for it to read.
  func notify() { wakeAt = min(wakeAt, stage.soon()) }

  /// Returns a new connection, or nil if the socket has been removed.
  func connect() -> Connection? {
    guard isListening else { return nil }
    lastID += 1
    connections.append(Connection(JobID(lastID)))
    return connections.last
  }

  func exit() {
    endedAt = stage.now
    isListening = false
    for connection in connections {
      connection.isClosedByListener = true
      connection.notifyClient()
    }
    connections = []
    removeRenderer()
  }

  func wake() {
    wakeAt = .infinity
    readClients()
    readRenderer()
    var rounds = 0
    while session.deadline <= stage.now && stage.breach == nil {
      for action in session.advance(to: stage.now) { perform(action) }
      rounds += 1
      if rounds > Host.mostAdvancesAtOnce {
        stage.require(.rest, false, "The session never comes to rest.")
      }
    }
    if isConsoleBroken { stage.require(.consoleRestored, false) }
    if session.phase == .ended { exit() }
  }

  private func readClients() {
    var inbox = Inbox(earliest: lastRound)
    lastRound = stage.now
    for connection in connections {
      for bytes in connection.requests {
        inbox.add(Request(bytes[...])!, passing: nil, from: &connection.sender, at: stage.now)
      }
      connection.requests = []
      if connection.isClosedByClient { inbox.addHangUp(of: connection.sender, at: stage.now) }
    }
    connections.removeAll { $0.isClosedByClient }
    for envelope in inbox.inOrder {
      stage.trace("  listener reads \(envelope.content) at \(envelope.timing)")
      session.receive(envelope, at: stage.now)
    }
  }

  private func readRenderer() {
    guard let renderer else { return }
    for bytes in renderer.replies { session.receive(Reply(bytes[...])!, at: stage.now) }
    renderer.replies = []
    guard let end = renderer.end else { return }
    isConsoleBroken = renderer.holdsConsole
    if end != .stopped { removeRenderer() }
    session.rendererEnded(end, at: stage.now)
  }

  private func removeRenderer() {
    stage.actors.removeAll { $0 === renderer }
    renderer = nil
  }

  private func perform(_ action: Action) {
    switch action {
    case .startRenderer: startRenderer()
    case .tellRenderer(let order, _): renderer?.post(order)
    case .measureRenderer: session.rendererHasUsed(processorTime: renderer!.processorTime)
    case .killRenderer: killRenderer()
    case .dismissRenderer: renderer?.exit(.exited(status: 0))
    case .restoreConsole:
      stage.require(.consoleRestored, renderer == nil, "The renderer still has it.")
      isConsoleBroken = false
    case .stopListening: isListening = false
    case .respond(let id, let response):
      let connection = connections.first { $0.sender.id == id }
      connection?.responses.append(response.bytes)
      connection?.notifyClient()
    case .photograph, .answer, .tellKeyWatchers: break
    case .warn(let text), .warnOnce(let text): stage.trace("  warning: " + text)
    }
  }

  private func startRenderer() {
    stage.trace("  renderer starts")
    stage.require(.releasedStaysReleased, session.handover != .done && renderer == nil)
    guard !failsToFork else {
      session.rendererFailedToStart(Failure("no"), at: stage.now)
      return
    }
    let started = FakeRenderer(for: self, on: stage)
    renderer = started
    stage.actors.append(started)
  }

  private func killRenderer() {
    guard let renderer else { return }
    let isBroken = renderer.isStuck || renderer.end != nil
    stage.require(.slowRendererLives, isBroken || session.phase != .open)
    isConsoleBroken = renderer.holdsConsole
    removeRenderer()
  }
}
