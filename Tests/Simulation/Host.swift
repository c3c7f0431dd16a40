import Model
import SessionMachine
import System
import Wire

/// A process with a real `Session`. It does what `Supervisor` and `Listener` do, on the stage's
/// clock.
final class Host: Actor {
  /// A session that must be advanced more often than this at one instant counts as spinning.
  private static let mostAdvancesAtOnce = 100

  let session: Session
  private(set) var renderer: FakeRenderer?
  private(set) var connections: [Connection] = []
  private(set) var isListening = true
  private(set) var endedAt: Seconds?
  /// The screens whose hand-over a client has been told of.
  var handedOver: [String] = []
  /// What the last renderer showed when it finished.
  var lastPicture: (screen: Screen, time: Seconds)?
  /// Since when the session has known of a failure, or nil if it knows of none.
  private(set) var failedSince: Seconds?
  /// The process does not run until this time.
  var stalledUntil: Seconds = 0
  /// Whether attempts to start a renderer fail.
  var failsToFork = false

  private let stage: Stage
  private let machine: Machine
  /// This is nil once the listener has stopped.
  private var saved: SavedBoard? = SavedBoard(boot: "")
  private var absentFeeders: [JobID] = []
  private var wakeAt: Seconds = 0
  /// When the clients were last read.
  private var lastRound: Seconds
  private var lastID: Int64 = 0
  /// Whether a renderer has gone while it held the console, which has not been restored since.
  private var isConsoleBroken = false

  init(_ plan: SessionPlan, on stage: Stage, _ machine: Machine = Machine()) {
    self.stage = stage
    self.machine = machine
    session = Session(plan, initial: ProgressState())
    lastRound = stage.now
    session.adopt(saved!.board(from: machine.stateFile, onto: session.board, at: stage.now))
    absentFeeders = session.board.jobs.keys.filter { $0.isOfFeeder }
    stage.actors.append(self)
  }

  var wakeTime: Seconds {
    endedAt == nil ? max(stalledUntil, min(wakeAt, session.deadline)) : .infinity
  }

  /// Whether all that was sent has been read, and the end of every process has been noticed.
  var isCaughtUp: Bool {
    connections.allSatisfy { $0.requests.isEmpty && !$0.isClosedByClient }
      && absentFeeders.isEmpty && machine.mailbox.isEmpty && endedScripts.isEmpty
  }

  /// The scripts whose end has not been noticed yet.
  var endedScripts: [Int32] {
    session.board.verdict.awaitedScripts.map { $0.process }.filter(machine.endedScripts.contains)
  }

  /// Wakes the process soon, because there is something for it to read.
  func notify() { wakeAt = min(wakeAt, stage.soon()) }

  /// Returns a new connection, or nil if the socket has been removed.
  func connect() -> Connection? {
    guard isListening else { return nil }
    lastID += 1
    connections.append(Connection(Inbox.Sender(JobID(lastID))))
    return connections.last
  }

  func exit() {
    endedAt = stage.now
    dropClients()
    removeRenderer()
  }

  /// Does what SIGTERM does.
  func terminate() {
    readClients()
    session.interrupt(at: stage.now)
    wake()
  }

  private func dropClients() {
    isListening = false
    for connection in connections {
      connection.isClosedByListener = true
      connection.notifyClient()
    }
    connections = []
  }

  func wake() {
    wakeAt = .infinity
    readClients()
    readRenderer()
    for script in endedScripts { session.endScript(script, .succeeded, at: stage.now) }
    failedSince = session.board.hasFailed ? failedSince ?? stage.now : nil
    var rounds = 0
    while session.deadline <= stage.now && stage.breach == nil {
      let actions = session.advance(to: stage.now)
      save()
      for action in actions { perform(action) }
      rounds += 1
      if rounds > Host.mostAdvancesAtOnce {
        stage.require(.rest, false, "The session never comes to rest.")
      }
    }
    if isConsoleBroken { stage.require(.consoleRestored, false) }
    if session.phase == .ended { exit() }
  }

  private func save() {
    switch saved?.takePiece(of: &session.board, at: stage.now) {
    case .replacement(let bytes): machine.stateFile = bytes
    case .addition(let bytes): machine.stateFile += bytes
    case nil: break
    }
  }

  private func read(_ connection: Connection, into inbox: inout Inbox) {
    for bytes in connection.requests {
      var wire = WireReader(bytes[...])
      let request = try! Request(from: &wire, isFromFeeder: connection.feeder != nil)
      if case .greeting(let greeting) = request {
        connection.feeder = greeting.job
        absentFeeders.removeAll { $0 == greeting.job }
      }
      inbox.add(request, passing: nil, from: &connection.sender, at: stage.now)
    }
    connection.requests = []
    if connection.isClosedByClient { inbox.addHangUp(of: connection.sender, at: stage.now) }
  }

  private func readLetters(into inbox: inout Inbox) {
    for mail in machine.mailbox where !connections.contains(where: { $0 === mail.copyOf }) {
      lastID += 1
      let writer = Connection(Inbox.Sender(mail.feeder ?? JobID(lastID), isLetter: true))
      writer.requests = Letter.all(in: mail.bytes).flatMap { $0.map(Array.init) }
      writer.isClosedByClient = mail.feeder == nil
      read(writer, into: &inbox)
      if let feeder = mail.feeder, !connections.contains(where: { $0.feeder == feeder }) {
        absentFeeders.append(feeder)
      }
    }
    machine.mailbox = []
    for feeder in absentFeeders where !machine.livingFeeders.contains(feeder) {
      inbox.addHangUp(of: Inbox.Sender(feeder), at: stage.now)
    }
    absentFeeders.removeAll { !machine.livingFeeders.contains($0) }
  }

  private func readClients() {
    var inbox = Inbox(earliest: lastRound)
    lastRound = stage.now
    for connection in connections { read(connection, into: &inbox) }
    if saved != nil { readLetters(into: &inbox) }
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
    case .stopListening(let leavingState):
      isListening = false
      saved = nil
      if leavingState { dropClients() } else { machine.stateFile = [] }
    case .answer(let id, let answer): connections.first { $0.sender.id == id }?.answer = answer
    case .respond(let id, let response):
      let connection = connections.first { $0.sender.id == id }
      connection?.responses.append(response.bytes)
      connection?.notifyClient()
    case .photograph, .tellKeyWatchers: break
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
