import Model
import SessionMachine
import System
import Wire

/// The scenario of a listener and all that can meet at it. Plain runs, runs with rows, pipes, scripts
/// and askers overlap, stall and die. The renderer may die or stick, the listener may be restarted at
/// any moment, and in the end it may quit or hand the display over.
final class World {
  /// The screen that scripts release, which is one of `FakeRenderer.connectors`.
  static let releasedScreen = "A"
  /// A name that no screen has, so that its release must be refused.
  static let unknownScreen = "nowhere"
  private static let mostFeeders = 6
  /// The number of lines in a burst, which is more than a socket holds.
  private static let burstLength = 300

  let stage: Stage
  let machine = Machine()
  /// The listener, or nil while none is up.
  private(set) var host: Host?
  private(set) var feeders: [FakeFeeder] = []
  private(set) var watcher: FakeWatcher?
  var waiters: [Waiter] = []
  private(set) var truth = Truth()
  let isOnDemand: Bool
  /// Until this time the listener or its renderer is hindered, so a wait may be long.
  private(set) var troubledUntil: Seconds = 0
  private(set) var hasRestarted = false
  /// Whether the last thing that happened was the end of the pipe whose value the bar shows.
  private(set) var isAbandoned = false
  /// Whether every plain job has a step of its own. Otherwise no job has one.
  private let usesSteps: Bool
  /// The rows that jobs may work on.
  private let rowIDs: [String]
  /// Titles are rising numbers, so that a check can tell whether a title or a later one is shown.
  private var lastTitle = 0
  private var lastNumber: Int32 = 2
  /// The process IDs of the scripts that are running.
  private var scripts: [Int32] = [1, 2]
  /// The askers, with the one whose question is open first.
  private var askers: [Connection] = []
  private var lastMover: FakeFeeder?
  /// Whether a run has been killed, and no listener has caught up since.
  private var hasUnreadDeath = false

  init(_ stage: Stage) {
    self.stage = stage
    usesSteps = stage.chance(0.2)
    isOnDemand = stage.chance(0.15)
    // `--on-demand` takes a finished list away by itself, which `Truth` does not follow.
    let rowCount = isOnDemand || stage.chance(0.4) ? 0 : stage.chance(0.1) ? 30 : stage.count(1...4)
    rowIDs = (0..<rowCount).map { "row\($0)" }
  }

  /// Plays one schedule of random happenings, with random pauses between them.
  func play() {
    startListener()
    if stage.chance(0.7) { planRows() }
    for _ in 0..<stage.count(5...40) {
      passTime(stage.chance(0.4) ? stage.number(0...0.01) : stage.number(0...1.2))
      makeSomethingHappen()
    }
    if host == nil { startListener() }
    host?.failsToFork = false
    passTime(stage.number(0...1))
    if stage.chance(0.15) { send(.directive(.quit), waits: true) }
    if stage.chance(0.3) { handOver() }
    passTime(Stage.timeToComeToRest)
    checkEnd()
    stage.actors = []
  }

  private func passTime(_ length: Seconds) {
    stage.run(until: stage.now + length) {
      if isQuiet { hasUnreadDeath = false }
      checkPromises()
    }
    feeders.removeAll { $0.isGone }
  }

  private func makeSomethingHappen() {
    let feeder = stage.pick(feeders.filter { $0.isLive })
    isAbandoned = false
    // The more numbers a case has, the more often it happens.
    switch stage.count(0...29) {
    case 0...5: startRun()
    case 6: startPipe()
    case 7...13: if let feeder { end(feeder) }
    case 14, 15: if let feeder { sendValue(from: feeder) }
    case 16: if let feeder { startFlood(from: feeder) }
    case 17: if let feeder { failOrReset(from: feeder) }
    case 18: if let feeder, feeder.isRun, feeder.isDelivered { kill(feeder) }
    case 19...22: runScriptLine()
    case 23: endScript()
    case 24: askOrAnswer()
    case 25: stall()
    case 26: troubleRenderer()
    case 27: watcher?.pausedUntil = stage.now + stage.number(0...5)
    default: stopListener()
    }
    if host == nil && stage.chance(0.5) { startListener() }
  }

  /// Whether nothing is on its way between the producers and the listener.
  var isQuiet: Bool {
    host?.isCaughtUp == true && feeders.allSatisfy { $0.isGone || $0.isDelivered }
  }

  /// This must come after each happening whose place among the others matters.
  private func noteDoubt(apartFrom feeder: FakeFeeder? = nil) {
    let hasLateNews = feeders.contains { $0 !== feeder && $0.hasLateNews }
    if hasUnreadDeath || hasLateNews { truth.loseTrack() }
  }

  // MARK: Feeders

  /// A shell's prompt, a script, or the command of a run that is under way.
  private func pickOrigin() -> Identity.Origin {
    if stage.chance(0.3), let outer = stage.pick(truth.underWay) {
      return Identity.Origin(runs: outer.origin.runs + [outer.id])
    }
    guard stage.chance(0.5), let process = stage.pick(scripts) else { return Identity.Origin() }
    var script = Script(process: process, startedAt: nil)
    script.trace = .processID
    return Identity.Origin(script: script)
  }

  private var idleRows: [String] {
    rowIDs.filter { id in !feeders.contains { $0.isLive && $0.identity.row == id } }
  }

  private func startFeeder(_ role: Identity.Role) -> FakeFeeder? {
    var identity = Identity(role, origin: pickOrigin())
    // With no listener, a feeder would take the display itself, unless it is inside a run.
    guard host != nil || identity.origin?.runs != [], feeders.count < World.mostFeeders else {
      return nil
    }
    if stage.chance(0.5) { identity.row = stage.pick(idleRows) }
    if usesSteps && identity.row == nil { identity.span = Span(step: stage.count(1...4), of: 5) }
    lastNumber += 1
    feeders.append(FakeFeeder(JobID(JobID.firstOfFeeders + Int64(lastNumber)), identity, in: self))
    stage.trace("job \(lastNumber) is \(identity)")
    return feeders.last
  }

  private func startRun() {
    let followsUnreadEnd = truth.ending == .doneAtEndOfScript && host?.isCaughtUp != true
    guard let run = startFeeder(.run) else { return }
    run.emit(.commandStarted)
    truth.runStarts(run.asRun)
    noteDoubt(apartFrom: run)
    // The kernel does not say when a script ended, so this run may seem to have come before that.
    if followsUnreadEnd || host?.endedScripts.isEmpty == false { truth.loseTrack() }
    // A value that is held back cannot take a Done away before this run clears that Done's rows.
    let holdsValue = feeders.contains { $0 !== run && $0.isLive && !$0.isDelivered }
    if holdsValue && truth.hasEndedChecklist { truth.loseTrack() }
    enterStep(run)
    run.wake()
  }

  private func startPipe() {
    guard let pipe = startFeeder(.stream) else { return }
    if let row = pipe.identity.row { pipe.emit(.selectTask(id: row)) }
    enterStep(pipe)
    sendValue(from: pipe)
    noteDoubt(apartFrom: pipe)
    pipe.wake()
  }

  private func enterStep(_ feeder: FakeFeeder) {
    guard let span = feeder.identity.span else { return }
    feeder.span = span
    feeder.emit(.enter(span))
    truth.move(to: span.start)
  }

  func sendValue(from feeder: FakeFeeder) {
    let share = stage.number(0...1)
    feeder.emit(.progress(Position(share), stage.chance(0.3) ? "Writing" : nil))
    lastMover = feeder
    isAbandoned = false
    if let row = feeder.identity.row {
      return truth.setRow(row, .running, share: share, from: feeder.identity.origin)
    }
    // A job that has lost its step fills whichever step is shared, which `Truth` does not follow.
    var overall: Double? = usesSteps ? nil : share
    if let span = feeder.span { overall = span.start + (span.end - span.start) * share }
    truth.move(to: overall)
  }

  private func startFlood(from feeder: FakeFeeder) {
    let isFast = stage.chance(0.05)
    let duration = isFast ? 4 : stage.number(1...12)
    feeder.flood = FakeFeeder.Flood(until: stage.now + duration, interval: isFast ? 0.01 : 0.25)
  }

  /// Has a feeder say `@fail` or `@reset`, perhaps with a burst of other lines after it.
  private func failOrReset(from feeder: FakeFeeder) {
    if !feeder.isRun && feeder.identity.row == nil && stage.chance(0.6) {
      feeder.emit(.fail("Bad block"))
      truth.state(failure: "Bad block", from: feeder.identity.origin!)
    } else {
      feeder.emit(.reset)
      noteReset()
    }
    noteDoubt(apartFrom: feeder)
    for number in 0..<(stage.chance(0.15) ? World.burstLength : 0) {
      feeder.emit(.info(name: "File", text: String(number)))
    }
    feeder.wake()
  }

  private func noteReset() {
    for feeder in feeders { feeder.span = nil }
    truth.reset()
  }

  private func end(_ feeder: FakeFeeder, succeeds: Bool? = nil) {
    let succeeds = succeeds ?? stage.chance(0.75)
    let cause = succeeds ? nil : "Cause \(feeder.name)"
    if feeder.isRun {
      feeder.emit(
        .work(succeeds ? .commandSucceeded : .commandFailed(status: 1, lastLines: []), cause))
      truth.runEnds(feeder.asRun, succeeded: succeeds, cause: cause)
    } else if let row = feeder.identity.row {
      feeder.emit(succeeds ? .done() : .fail(cause))
      truth.setRow(
        row, succeeds ? .done : .failed, share: succeeds ? 1 : nil, from: feeder.identity.origin)
    } else {
      isAbandoned = lastMover === feeder && truth.value != nil && truth.underWay.isEmpty
    }
    noteDoubt(apartFrom: feeder)
    feeder.finish()
  }

  private func kill(_ run: FakeFeeder) {
    stage.trace("job \(run.name) is killed")
    truth.runEnds(run.asRun, succeeded: false)
    noteDoubt()
    hasUnreadDeath = true
    run.exit()
  }

  // MARK: Scripts

  private func planRows() {
    for id in rowIDs {
      let weight = Double(stage.count(1...9))
      send(.event(.plan(id: id, weight: weight, name: nil)))
      truth.plan(id, weight: weight)
    }
  }

  /// Has a script send one random line.
  private func runScriptLine() {
    switch stage.count(0...12) {
    case 0, 1:
      let origin = pickOrigin()
      send(.event(.fail("Stop")), from: origin)
      truth.state(failure: "Stop", from: origin)
    case 2...4:
      send(.event(.reset))
      noteReset()
      if stage.chance(0.3) { planRows() }
    case 5:
      let share = stage.number(0...1)
      send(.event(.progress(Position(share))))
      truth.move(to: usesSteps ? nil : share)
      lastMover = nil
    case 6:
      guard let row = stage.pick(idleRows) else { return }
      send(.event(.row(id: row, .skip, nil)))
      truth.setRow(row, .skipped, share: 1)
    case 7:
      send(.event(.done()))
      truth.sayDone()
    case 8: return send(.directive(.release(connector: World.unknownScreen)), waits: true)
    case 9: return send(.directive(.release(connector: World.releasedScreen)), waits: true)
    default:
      lastTitle += 1
      return send(.event(.title(String(lastTitle))), waits: true)
    }
    noteDoubt()
  }

  private func send(_ request: Request, from origin: Identity.Origin = .init(), waits: Bool = false)
  {
    stage.trace("send \(request) from \(origin)")
    guard let waiter = Waiter(request, from: origin, waits: waits, in: self) else { return }
    if waits { waiters.append(waiter) }
  }

  private func endScript() {
    // A script waits for its own runs.
    let busy = truth.underWay.map { $0.origin.script?.process }
    guard let ended = stage.pick(scripts.filter { !busy.contains($0) }) else { return }
    stage.trace("script \(ended) ends")
    lastNumber += 1
    scripts = scripts.filter { $0 != ended } + [lastNumber]
    machine.endedScripts.append(ended)
    truth.scriptEnds(ended)
    host?.notify()
  }

  private func askOrAnswer() {
    guard let host, isQuiet, host.session.phase == .open else { return }
    let root = Owner(user: 0, isTrusted: true)
    if askers.isEmpty || stage.chance(0.4), let asker = host.connect() {
      stage.trace("a question is asked")
      let question = Question(.text(Question.Field(), preset: nil), "Name")
      host.session.receive(
        Envelope(.ask(question, Asker(root)), from: asker.sender.id, .exact(stage.now)),
        at: stage.now)
      askers.append(asker)
    } else if stage.chance(0.7), let answerer = host.connect() {
      stage.trace("the question is answered")
      let answer = Envelope.Content.answer(
        try! LockedText(), Answerer(root, connectedAt: stage.now))
      host.session.receive(
        Envelope(answer, from: answerer.sender.id, .exact(stage.now)), at: stage.now)
      host.wake()
      stage.require(.answerReachesAsker, askers.map { $0.answer != nil }.lastIndex(of: true) == 0)
      askers.removeFirst().isClosedByClient = true
      answerer.isClosedByClient = true
    } else {
      askers.removeFirst().isClosedByClient = true
    }
    host.notify()
  }

  /// Has `@release` come while the bar moves, and a job fail before the picture is left.
  private func handOver() {
    guard let feeder = stage.pick(feeders.filter { $0.isLive }) else { return }
    sendValue(from: feeder)
    passTime(0.02)
    send(.directive(.release(connector: "")), waits: true)
    passTime(stage.number(0...0.3))
    end(feeder, succeeds: false)
  }

  // MARK: Faults

  private func stall() {
    guard let host else { return }
    host.stalledUntil = max(host.stalledUntil, stage.now + stage.number(0.05...6))
    troubledUntil = max(troubledUntil, host.stalledUntil)
    stage.trace("the listener stalls until \(host.stalledUntil)")
  }

  private func troubleRenderer() {
    guard let host, let renderer = host.renderer else { return }
    let delay = renderer.injectFault()
    troubledUntil = max(troubledUntil, stage.now + delay)
    host.failsToFork = stage.chance(0.1)
  }

  private func startListener() {
    stage.trace("a listener starts")
    var plan = SessionPlan(.listener)
    plan.isOnDemand = isOnDemand
    plan.hold = stage.number(0...2)
    plan.holdAfterFailure = .infinity
    let started = Host(plan, on: stage, machine)
    host = started
    watcher = FakeWatcher(of: started, on: stage)
    for feeder in feeders { feeder.listenerAppeared() }
  }

  private func stopListener() {
    guard let stopped = host else { return }
    // After SIGTERM, a successor gets the state only if there is unfinished work.
    let isOrderly =
      stage.chance(0.3) && feeders.contains { $0.isRun && $0.isLive && $0.isConnected }
    stage.trace(isOrderly ? "the listener is terminated" : "the listener is killed")
    if isOrderly { stopped.terminate() }
    stopped.exit()
    if feeders.contains(where: { $0.hasLateNews }) { truth.loseTrack() }
    stage.actors.removeAll { $0 === stopped || $0 === watcher }
    host = nil
    watcher = nil
    waiters = []
    askers = []
    hasRestarted = true
  }
}

extension FakeFeeder {
  fileprivate var asRun: Truth.Run {
    Truth.Run(id: id, origin: identity.origin!, row: identity.row, isStep: identity.span != nil)
  }
}
