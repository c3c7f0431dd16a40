import Model
import SessionMachine
import System
import Wire

// These checks hold a listener to its promises.
extension World {
  /// The longest that `send --wait` may take. It allows two animations for the state, one for each
  /// `@release` in the queue, and time to spare.
  private static let longestWait: Seconds = 6
  /// How far the bar may be from the true value because of rounding.
  private static let tolerance = 1e-9

  /// Checks the promises that must hold after every step.
  func checkPromises() {
    guard let host else { return }
    checkWaiters(of: host)
    guard host.session.phase == .open && host.session.handover == .none else { return }
    stage.require(.watcherCostsNothing, watcher?.unreadCount ?? 0 <= 1)
    let screen = Screen(host.session.board)
    let hasKnownRun = feeders.contains {
      $0.isRun && $0.isLive && $0.isDelivered && $0.identity.row == nil
    }
    if hasKnownRun && truth.isKnowable { stage.require(.noEarlyDone, screen.status != .done) }

    // The screen can be compared with the truth only when nothing is on its way to the listener.
    guard isQuiet && truth.isKnowable else { return }
    checkOutcome(on: screen)
    checkRows(on: screen)
    if let value = truth.value {
      stage.require(
        .latestValue, isNear(screen.work.overall, value), "Not \(value): \(screen.json())")
    }
    if isAbandoned { stage.require(.goneIsNotWorking, screen.isResting) }
  }

  private func checkOutcome(on screen: Screen) {
    guard !truth.hasAnyFailure else {
      let check: Check =
        truth.hasKeptStatement ? .statementStays : hasRestarted ? .survivesRestart : .failureStays
      stage.require(check, screen.status == .failed, screen.json())
      guard let cause = truth.cause else { return }
      stage.require(.statusTellsCause, screen.json().contains(text: "\"cause\":\"\(cause)\""))
      return
    }
    stage.require(.noFalseFailure, screen.status != .failed, screen.json())
    let isDone = screen.status == .done
    switch truth.ending {
    case .notOver, .awaitingScripts: stage.require(.stepIsNotDone, !isDone)
    // `--on-demand` takes Done down again.
    case .done: if !isOnDemand { stage.require(.doneAtLast, isDone, screen.json()) }
    case .doneAtEndOfScript: if !isOnDemand { stage.require(.doneAtEndOfScript, isDone) }
    case .either: break
    }
  }

  private func checkRows(on screen: Screen) {
    guard !truth.rows.isEmpty else { return }
    stage.require(.rowIsTrue, screen.tasks.rows.count == truth.rows.count, screen.json())
    for row in truth.rows {
      let shown = screen.tasks.row(row.id)
      let isTrue = shown?.status == row.status && isNear(shown?.share ?? -1, row.share)
      stage.require(.rowIsTrue, isTrue, "\(row): \(screen.json())")
    }
    guard screen.work.status != .done else { return }
    let sum = truth.rows.reduce(0) { $0 + $1.weight * $1.share }
    let mean = sum / truth.rows.reduce(0) { $0 + $1.weight }
    stage.require(.weightedMean, isNear(screen.work.overall, mean))
  }

  private func isNear(_ first: Double, _ second: Double) -> Bool {
    abs(first - second) < World.tolerance
  }

  private func checkWaiters(of host: Host) {
    for waiter in waiters {
      waiter.readResponses()
      let waited = stage.now - max(waiter.sentAt, troubledUntil)
      stage.require(.waitEnds, waited < World.longestWait, "\(waiter.request)")
      guard let refusals = waiter.answer else { continue }
      waiter.connection.isClosedByClient = true
      host.notify()
      check(waiter, refusals: refusals, host: host)
    }
    waiters.removeAll { $0.answer != nil }
  }

  /// Checks the answer that a waiter has got.
  private func check(_ waiter: Waiter, refusals: String, host: Host) {
    switch waiter.request {
    case .directive(.release(World.unknownScreen)):
      let isLeaving = host.session.phase != .open || isHandingOver
      stage.require(.ownRefusals, !refusals.isEmpty || isLeaving)
    case .directive(.release(World.releasedScreen)):
      if refusals.isEmpty && !isHandingOver { host.handedOver.append(World.releasedScreen) }
    case .event(.label(.title, let number), _):
      stage.require(.ownRefusals, refusals.isEmpty)
      guard let renderer = host.renderer, renderer.end == nil, !isHandingOver else { break }
      let shown = renderer.picture.flatMap { Int($0.title) } ?? 0
      stage.require(.waitMeansShown, shown >= Int(number)!, "Title \(shown), not \(number).")
    default: stage.require(.ownRefusals, refusals.isEmpty)
    }
  }

  private var isHandingOver: Bool { host?.session.handover != Session.Handover.none }

  /// Checks the promises that must hold long after the last thing has happened.
  func checkEnd() {
    guard let host else { return }
    stage.require(.waitEnds, waiters.isEmpty)
    stage.require(.rest, stage.actors.allSatisfy { $0.wakeTime == .infinity })
    if host.session.hasQuit { stage.require(.endsInTime, host.endedAt != nil) }
    guard !isHandingOver else { return checkPictureLeft(by: host) }
    let screen = host.session.screen
    if host.endedAt == nil {
      // A listener adds more fields after these.
      let wanted = screen.json().cut(at: "\"tasks\"")?.before ?? String(screen.json().dropLast())
      let line = watcher?.lastLine ?? ""
      stage.require(.watcherCatchesUp, line.hasPrefix(wanted) || screen.overlay != nil, line)
    }
    guard let renderer = host.renderer, !renderer.isStuck, let picture = renderer.picture else {
      return
    }
    stage.require(.screenCatchesUp, picture.wireBytes == screen.wireBytes)
    let urgent = screen.tasks.rows.filter { $0.isActive || $0.status == .failed }
    guard !urgent.isEmpty && urgent.count <= Limits.shownTasks else { return }
    stage.require(.urgentRowsInView, urgent.allSatisfy { picture.tasks.row($0.id) != nil })
  }

  private func checkPictureLeft(by host: Host) {
    let timeToTellRenderer: Seconds = 0.05
    guard let picture = host.lastPicture, let failedSince = host.failedSince,
      picture.time > max(failedSince, troubledUntil) + timeToTellRenderer
    else { return }
    stage.require(.handOverShowsFailure, picture.screen.status == .failed)
  }
}

extension Screen {
  /// This screen as a renderer is sent it, which is without the rows that are out of sight.
  var wireBytes: [UInt8] {
    var wire = WireWriter()
    write(to: &wire)
    return wire.bytes
  }
}
