/// The scenario of a listener with a checklist. Runs and pipes work on its rows at once, and fail,
/// die and try again, while the listener stalls or is restarted and a watcher comes and goes.
final class SharedChecklist: FeedersWorld {
  /// What a row must show. This is worked out from what really happened, without `JobBoard`.
  private struct Row {
    let id: String
    var weight = 1.0
    var status = TaskRow.Status.waiting
    var share = 0.0
    /// The feeder that is working on the row.
    var worker: FakeFeeder?
  }

  private static let tolerance = 1e-9

  let stage: Stage
  private(set) var host: Host?
  private var feeders: [FakeFeeder] = []
  private var rows: [Row] = []
  private var watcher: FakeWatcher?
  private var lastProcess: Int32 = 1
  /// The connection of each row's last killed run.
  private var orphans: [String: Connection] = [:]

  init(_ stage: Stage) { self.stage = stage }

  func play() {
    startListener()
    planRows()
    for _ in 0..<stage.count(5...40) {
      let pause = stage.chance(0.4) ? stage.number(0...0.01) : stage.number(0...1.2)
      stage.run(until: stage.now + pause, check: checkPromises)
      feeders.removeAll { $0.isGone }
      makeSomethingHappen()
    }
    stage.run(until: stage.now + Stage.timeToComeToRest, check: checkPromises)
    checkEnd()
    stage.actors = []
  }

  // MARK: Happenings

  private func makeSomethingHappen() {
    let idle = stage.pick(rows.indices.filter { rows[$0].worker == nil })
    let atWork = stage.pick(rows.indices.filter { rows[$0].worker != nil })
    // The more numbers a case has, the more often it happens.
    switch stage.count(0...19) {
    case 0...4: if let idle { startWork(on: idle) }
    case 5...7: if let worker = atWork.flatMap({ rows[$0].worker }) { sendValue(from: worker) }
    case 8:
      if let atWork { rows[atWork].worker?.flood = .init(until: stage.now + 3, interval: 0.05) }
    case 9...12: if let atWork { endWork(on: atWork) }
    case 13: if let atWork { killWorker(of: atWork) }
    case 14: if let idle { skip(idle) }
    case 15: host?.stalledUntil = stage.now + stage.number(0.05...6)
    case 16: _ = host?.renderer?.injectFault()
    case 17: if isQuiet { restartListener() }
    default: watcher?.pausedUntil = stage.now + stage.number(0...5)
    }
  }

  private func planRows() {
    for number in 0..<(stage.chance(0.1) ? 30 : stage.count(1...6)) {
      let row = Row(id: "row\(number)", weight: Double(stage.count(1...9)))
      rows.append(row)
      send(.plan(weight: row.weight), to: row)
    }
  }

  private func startWork(on index: Int) {
    guard !isDeathUnread(of: index) else { return }
    lastProcess += 1
    let role: Identity.Role = stage.chance(0.7) ? .run : .stream
    let worker = FakeFeeder(Identity(role: role, process: lastProcess, ancestors: []), in: self)
    feeders.append(worker)
    rows[index].worker = worker
    rows[index].status = .busy
    rows[index].share = 0
    worker.emit(.inTask(id: rows[index].id, .begin()))
    if worker.isRun {
      worker.emit(.inTask(id: rows[index].id, .commandStarted))
    } else {
      sendValue(from: worker)
    }
    worker.wake()
  }

  func sendValue(from feeder: FakeFeeder) {
    guard let index = rows.firstIndex(where: { $0.worker === feeder }) else { return }
    rows[index].share = stage.number(0...1)
    rows[index].status = .running
    feeder.emit(.inTask(id: rows[index].id, .progress(Position(rows[index].share))))
  }

  private func endWork(on index: Int) {
    guard let worker = rows[index].worker else { return }
    let succeeds = stage.chance(0.7)
    let ofRun: Event = succeeds ? .commandSucceeded : .commandFailed(status: 1, nil, lastLines: [])
    let ofPipe: Event = succeeds ? .done() : .fail("Bad block")
    worker.emit(.inTask(id: rows[index].id, worker.isRun ? ofRun : ofPipe))
    worker.finish()
    rows[index].worker = nil
    rows[index].status = succeeds ? .done : .failed
    if succeeds { rows[index].share = 1 }
  }

  /// A kill has no exact time, so a retry that comes before the listener has noticed it is in
  /// doubt.
  private func isDeathUnread(of index: Int) -> Bool {
    host?.connections.contains { $0 === orphans[rows[index].id] } == true
  }

  private func killWorker(of index: Int) {
    guard let run = rows[index].worker, run.isRun, run.isDelivered else { return }
    stage.trace("job \(run.identity.process) is killed")
    orphans[rows[index].id] = run.connection
    run.exit()
    rows[index].worker = nil
    rows[index].status = .failed
  }

  private func skip(_ index: Int) {
    guard !isDeathUnread(of: index) else { return }
    send(.skip(), to: rows[index])
    rows[index].status = .skipped
    rows[index].share = 1
  }

  private func send(_ event: Event, to row: Row) {
    stage.trace("send \(event) to \(row.id)")
    _ = Waiter(.inTask(id: row.id, event), waits: false, to: host, at: stage.now)
  }

  private func startListener() {
    let started = Host(SessionPlan(.listener), on: stage)
    host = started
    watcher = FakeWatcher(of: started, on: stage)
  }

  /// Only the rows of living feeders come back, and the script's weights are lost.
  private func restartListener() {
    stage.trace("the listener is restarted")
    host?.exit()
    stage.actors.removeAll { $0 === host || $0 === watcher }
    startListener()
    rows.removeAll { $0.worker == nil }
    for index in rows.indices { rows[index].weight = 1 }
    for feeder in feeders {
      feeder.listenerAppeared()
      // A real feeder gets a moment to find the new listener before anything else happens.
      stage.run(until: stage.now + 0.2) {}
    }
    if rows.isEmpty { planRows() }
  }

  // MARK: Checks

  /// Whether nothing is on its way between the listener and the producers.
  private var isQuiet: Bool {
    let areRead = host?.connections.allSatisfy {
      $0 === watcher?.connection || ($0.requests.isEmpty && !$0.isClosedByClient)
    }
    return areRead == true && feeders.allSatisfy { $0.isGone || $0.isDelivered }
  }

  private func checkPromises() {
    guard let state = host?.session.state.resolved else { return }
    stage.require(.watcherCostsNothing, watcher?.unreadCount ?? 0 <= 1)
    stage.require(.rowDecidesWhole, state.status != .done)
    guard isQuiet else { return }
    for row in rows {
      let shown = state.tasks.row(row.id)
      let isTrue = shown?.status == row.status && isNear(shown?.share ?? -1, row.share)
      stage.require(
        .rowIsTrue, isTrue, "\(row.id) is \(row.status) at \(row.share): \(state.json())")
    }
    let mean = rows.reduce(0) { $0 + $1.weight * $1.share } / rows.reduce(0) { $0 + $1.weight }
    stage.require(.weightedMean, isNear(state.overall, mean))
    stage.require(
      .rowDecidesWhole, (state.status == .failed) == rows.contains { $0.status == .failed })
  }

  private func checkEnd() {
    guard let host else { return }
    stage.require(.rest, stage.actors.allSatisfy { $0.wakeTime == .infinity })
    let wanted = host.session.state.json().dropLast()
    stage.require(.watcherCatchesUp, watcher?.lastLine.hasPrefix(wanted) == true)
    guard let renderer = host.renderer, !renderer.isStuck, let picture = renderer.picture else {
      return
    }
    stage.require(.screenCatchesUp, picture.wireBytes == host.session.state.forScreen.wireBytes)
    let urgent = rows.filter { $0.worker != nil || $0.status == .failed }
    guard urgent.count <= Limits.shownTasks else { return }
    stage.require(.urgentRowsInView, urgent.allSatisfy { picture.tasks.row($0.id) != nil })
  }

  private func isNear(_ first: Double, _ second: Double) -> Bool {
    abs(first - second) < SharedChecklist.tolerance
  }
}
