/// The scenario of a listener with runs, pipes and scripts that overlap, stall and die. Its
/// renderer may die or stick, and the listener itself may be restarted.
final class SharedDisplay: FeedersWorld {
  /// The screen that scripts release, which is one of `FakeRenderer.connectors`.
  static let releasedScreen = "A"
  /// A name that no screen has, so that its release must be refused.
  static let unknownScreen = "nowhere"
  private static let mostFeeders = 6
  /// The number of lines in a burst, which is more than a socket holds.
  private static let burstLength = 300

  let stage: Stage
  /// The listener, or nil while none is up.
  private(set) var host: Host?
  private(set) var feeders: [FakeFeeder] = []
  var waiters: [Waiter] = []
  private(set) var truth = Truth()
  /// Whether every job has a step of its own. Otherwise no job has one.
  let usesSteps: Bool
  /// Whether a `@reset` has ended the steps of the jobs that were under way.
  private(set) var hasLeftSteps = false
  let isOnDemand: Bool
  /// Until this time the listener or its renderer is hindered, so a wait may be long.
  var troubledUntil: Seconds = 0
  /// Titles are rising numbers, so that a check can tell whether a title or a later one is shown.
  private(set) var lastTitle = 0
  private var lastProcess: Int32 = 1
  /// The connections of runs that were killed.
  private var orphans: [Connection] = []

  init(_ stage: Stage) {
    self.stage = stage
    usesSteps = stage.chance(0.3)
    isOnDemand = stage.chance(0.15)
  }

  /// Plays one schedule of random happenings, with random pauses between them.
  func play() {
    startListener()
    for _ in 0..<stage.count(5...40) {
      let pause = stage.chance(0.4) ? stage.number(0...0.01) : stage.number(0...1.2)
      stage.run(until: stage.now + pause, check: checkPromises)
      feeders.removeAll { $0.isGone }
      makeSomethingHappen()
    }
    if host == nil { startListener() }
    host?.failsToFork = false
    if stage.chance(0.3) { send(stage.chance(0.5) ? .quit : .release(connector: ""), waits: true) }
    stage.run(until: stage.now + Stage.timeToComeToRest, check: checkPromises)
    checkEnd()
    stage.actors = []
  }

  private func makeSomethingHappen() {
    let feeder = stage.pick(feeders.filter { $0.isLive })
    // The more numbers a case has, the more often it happens.
    switch stage.count(0...21) {
    case 0...3: startRun()
    case 4: startPipe()
    case 5...8: if let feeder { end(feeder) }
    case 9, 10: if let feeder { sendValue(from: feeder) }
    case 11: if let feeder { startFlood(from: feeder) }
    case 12: if let feeder { failOrReset(from: feeder) }
    case 13: if let feeder, feeder.isRun { kill(feeder) }
    case 14...17: runScriptLine()
    case 18: stall()
    case 19: troubleRenderer()
    default:
      if host == nil {
        startListener()
      } else if stage.chance(0.4) {
        killListener()
      }
    }
  }

  // MARK: Producers

  /// Whether a run has been killed, and the listener has not noticed yet.
  private var hasUnreadDeath: Bool {
    orphans.contains { orphan in host?.connections.contains { $0 === orphan } == true }
  }

  /// Whether a living feeder is not connected to the present listener.
  private var hasAbsentFeeder: Bool { feeders.contains { !$0.isGone && !$0.isConnected } }

  private func startFeeder(_ role: Identity.Role, ancestors: [Int32]) -> FakeFeeder? {
    // With no listener, a real feeder would take the display itself.
    guard host != nil, feeders.count < SharedDisplay.mostFeeders else { return nil }
    lastProcess += 1
    feeders.append(
      FakeFeeder(Identity(role: role, process: lastProcess, ancestors: ancestors), in: self))
    return feeders.last
  }

  private func startRun() {
    let outer = stage.chance(0.25) ? stage.pick(truth.underWay) : nil
    let isInDoubt = hasUnreadDeath || hasAbsentFeeder
    let ancestors = outer.map { [$0.process] + $0.ancestors } ?? []
    guard let run = startFeeder(.run, ancestors: ancestors) else { return }
    run.emit(.commandStarted)
    truth.runStarts(run.identity, isInDoubt: isInDoubt)
    enterStep(run)
    run.wake()
  }

  private func startPipe() {
    if let pipe = startFeeder(.stream, ancestors: []) { enterStep(pipe) }
  }

  private func enterStep(_ feeder: FakeFeeder) {
    guard usesSteps else { return }
    let span = Span(step: stage.count(1...4), of: 5)!
    feeder.span = span
    feeder.emit(.enter(span))
    truth.move(to: span.start, by: feeder.identity.process)
  }

  func sendValue(from feeder: FakeFeeder) {
    let share = stage.number(0...1)
    feeder.emit(.progress(Position(share), stage.chance(0.3) ? "Writing" : nil))
    // A job that has lost its step fills whichever step is shared, which `Truth` does not follow.
    var overall: Double? = usesSteps ? nil : share
    if let span = feeder.span { overall = span.start + (span.end - span.start) * share }
    truth.move(to: overall, by: feeder.identity.process)
  }

  private func startFlood(from feeder: FakeFeeder) {
    let isFast = stage.chance(0.05)
    let duration = isFast ? 4 : stage.number(1...12)
    feeder.flood = FakeFeeder.Flood(until: stage.now + duration, interval: isFast ? 0.01 : 0.25)
  }

  /// Has a feeder say `@fail` or `@reset`, perhaps with a burst of other lines after it.
  private func failOrReset(from feeder: FakeFeeder) {
    if !feeder.isRun && stage.chance(0.6) {
      feeder.emit(.fail("Bad block"))
      truth.fail()
    } else if !usesSteps {
      feeder.emit(.reset)
      truth.reset(isInDoubt: hasUnreadDeath)
    }
    guard stage.chance(0.15) else { return }
    for number in 0..<SharedDisplay.burstLength {
      feeder.emit(.info(name: "File", text: String(number)))
    }
  }

  private func end(_ feeder: FakeFeeder) {
    if feeder.isRun {
      let succeeded = stage.chance(0.75)
      feeder.emit(succeeded ? .commandSucceeded : .commandFailed(status: 1, nil, lastLines: []))
      truth.runEnds(feeder.identity, succeeded: succeeded)
    }
    feeder.finish()
    if host == nil { truth.loseTrack() }
  }

  private func kill(_ run: FakeFeeder) {
    stage.trace("job \(run.identity.process) is killed")
    truth.runEnds(run.identity, succeeded: false)
    if let connection = run.connection, run.isConnected {
      orphans.append(connection)
    } else {
      truth.loseTrack()
    }
    run.exit()
  }

  /// Has a script send one random line.
  private func runScriptLine() {
    guard host != nil else { return }
    switch stage.count(0...9) {
    case 0:
      send(.fail("Stop"), waits: false)
      truth.fail()
    case 1, 2:
      send(.reset, waits: false)
      for feeder in feeders { feeder.span = nil }
      hasLeftSteps = true
      truth.reset(isInDoubt: hasUnreadDeath)
    case 3:
      let share = stage.number(0...1)
      send(.progress(Position(share)), waits: stage.chance(0.5))
      truth.move(to: usesSteps ? nil : share, by: nil)
    case 4: send(.release(connector: SharedDisplay.unknownScreen), waits: true)
    case 5: send(.release(connector: SharedDisplay.releasedScreen), waits: true)
    default:
      lastTitle += 1
      send(.title(String(lastTitle)), waits: true)
    }
  }

  private func send(_ event: Event, waits: Bool) {
    stage.trace("send \(event)")
    guard let waiter = Waiter(event, waits: waits, to: host, at: stage.now) else { return }
    if waits { waiters.append(waiter) }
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
    host = Host(plan, on: stage)
    for feeder in feeders { feeder.listenerAppeared() }
  }

  private func killListener() {
    stage.trace("the listener is killed")
    truth.listenerDies(survivors: isQuiet ? feeders.map { $0.identity.process } : nil)
    host?.exit()
    stage.actors.removeAll { $0 === host }
    host = nil
    waiters = []
  }

  /// Whether nothing is on its way between the listener and its clients.
  var isQuiet: Bool {
    host?.isCaughtUp == true && feeders.allSatisfy { $0.isGone || $0.isDelivered }
  }
}
