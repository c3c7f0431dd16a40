/// A listener with runs, pipes and scripts that overlap, stall and die, a renderer that dies and
/// sticks, and restarts of the listener itself.
final class SharedDisplay {
  let stage: Stage
  private(set) var host: Host?
  private(set) var feeders: [FakeFeeder] = []
  var waiters: [Waiter] = []
  private(set) var truth = Truth()
  /// Every job has a step of its own, or none has.
  let usesSteps: Bool
  /// A `@reset` has ended the steps of the jobs that were under way.
  private(set) var hasLeftSteps = false
  let isOnDemand: Bool
  /// Until then the listener or its renderer was hindered, so a wait may be long.
  var troubledUntil: Seconds = 0
  private(set) var lastTitle = 0
  private var lastProcess: Int32 = 1
  /// The connections of runs that were killed.
  private var orphans: [Connection] = []

  init(_ stage: Stage) {
    self.stage = stage
    usesSteps = stage.chance(0.3)
    isOnDemand = stage.chance(0.15)
  }

  func play() {
    startListener()
    for _ in 0..<stage.count(5...40) {
      let pause = stage.chance(0.4) ? stage.number(0...0.01) : stage.number(0...1.2)
      stage.run(until: stage.now + pause, check: checkPromises)
      feeders.removeAll { $0.isGone }
      doSomething()
    }
    if host == nil { startListener() }
    host?.failsToFork = false
    if stage.chance(0.3) { send(stage.chance(0.5) ? .quit : .release(connector: ""), waits: true) }
    stage.run(until: stage.now + 500, check: checkPromises)
    checkEnd()
    stage.actors = []
  }

  private func doSomething() {
    let feeder = stage.pick(feeders.filter { $0.isLive })
    switch stage.count(0...21) {
    case 0...3: startRun()
    case 4: startPipe()
    case 5...8: if let feeder { end(feeder) }
    case 9, 10: if let feeder { sendValue(from: feeder) }
    case 11: if let feeder { startFlood(from: feeder) }
    case 12: if let feeder { speak(as: feeder) }
    case 13: if let feeder, feeder.isRun { kill(feeder) }
    case 14...17: runScriptLine()
    case 18: stall()
    case 19: troubleRenderer()
    default: if host == nil { startListener() } else if stage.chance(0.4) { killListener() }
    }
  }

  // MARK: Producers

  private var hasUnreadDeath: Bool {
    orphans.contains { orphan in host?.connections.contains { $0 === orphan } == true }
  }

  private var hasAbsentFeeder: Bool { feeders.contains { !$0.isGone && !$0.isConnected } }

  private func startFeeder(_ role: Identity.Role, ancestors: [Int32]) -> FakeFeeder? {
    // With no listener it would take the display itself.
    guard host != nil, feeders.count < 6 else { return nil }
    lastProcess += 1
    feeders.append(
      FakeFeeder(Identity(role: role, process: lastProcess, ancestors: ancestors), in: self))
    return feeders.last
  }

  private func startRun() {
    let outer = stage.chance(0.25) ? stage.pick(truth.underWay) : nil
    let isInDoubt = hasUnreadDeath || hasAbsentFeeder
    guard let run = startFeeder(.run, ancestors: outer.map { [$0.process] + $0.ancestors } ?? [])
    else { return }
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
    let overall = feeder.span.map { $0.start + ($0.end - $0.start) * share }
    truth.move(to: overall ?? (usesSteps ? nil : share), by: feeder.identity.process)
  }

  private func startFlood(from feeder: FakeFeeder) {
    let isFast = stage.chance(0.05)
    feeder.flood = (stage.now + (isFast ? 4 : stage.number(1...12)), isFast ? 0.01 : 0.25, 0)
  }

  /// `@fail` or `@reset`, perhaps with a burst of other lines after it.
  private func speak(as feeder: FakeFeeder) {
    if !feeder.isRun && stage.chance(0.6) {
      feeder.emit(.fail("Bad block"))
      truth.fail()
    } else if !usesSteps {
      feeder.emit(.reset)
      truth.reset(isInDoubt: hasUnreadDeath)
    }
    guard stage.chance(0.15) else { return }
    for number in 0..<300 { feeder.emit(.info(name: "File", text: String(number))) }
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
    case 4: send(.release(connector: "nowhere"), waits: true)
    case 5: send(.release(connector: "A"), waits: true)
    default:
      lastTitle += 1
      send(.title(String(lastTitle)), waits: true)
    }
  }

  private func send(_ event: Event, waits: Bool) {
    stage.trace("send \(event)")
    if let waiter = Waiter(event, waits: waits, to: host, at: stage.now), waits {
      waiters.append(waiter)
    }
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
    troubledUntil = max(troubledUntil, stage.now + renderer.suffer(on: stage))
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

  /// Nothing is on its way between the listener and its clients.
  var isQuiet: Bool {
    host?.isCaughtUp == true && feeders.allSatisfy { $0.isGone || $0.isDelivered }
  }
}

extension FakeRenderer {
  /// Has one thing go wrong with it, and returns for how long that may hold others up.
  func suffer(on stage: Stage) -> Seconds {
    switch stage.count(0...4) {
    case 0, 1:
      stage.trace("the renderer dies")
      exit(.killed(signal: 9))
    case 2:
      stage.trace("the renderer is stopped")
      stick()
      exit(.stopped)
    case 3:
      stage.trace("the renderer sticks")
      stick()
      return 70
    default:
      stage.trace("the renderer is slow")
      work(for: stage.number(1...15))
      return busyUntil - stage.now
    }
    return 0.1
  }
}
