// These checks hold a listener to its promises.
extension SharedDisplay {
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
    let state = host.session.state
    let hasKnownRun = feeders.contains { $0.isRun && $0.isLive && $0.isDelivered }
    if hasKnownRun { stage.require(.noEarlyDone, state.status != .done) }
    if usesSteps && !hasLeftSteps { stage.require(.stepIsNotDone, state.status != .done) }

    // The state can be compared with the truth only when nothing is on its way to the listener.
    guard isQuiet else { return }
    switch truth.failure {
    case .standing: stage.require(.failureStays, state.status == .failed)
    case .none: stage.require(.noFalseFailure, state.status != .failed)
    case .unknowable: break
    }
    if let value = truth.value?.overall {
      let isRight = abs(state.overall - value) < SharedDisplay.tolerance
      stage.require(.latestValue, isRight, "\(state.overall) ≠ \(value)")
    }
    // A new listener waits a moment for other runs, and `--on-demand` takes Done down again.
    let mayLackDone = usesSteps || isOnDemand || host.session.board.deadline != .infinity
    if truth.isDone && !mayLackDone {
      stage.require(.doneAtLast, state.status == .done)
    }
  }

  private func checkWaiters(of host: Host) {
    for waiter in waiters {
      waiter.readResponses()
      let waited = stage.now - max(waiter.sentAt, troubledUntil)
      stage.require(.waitEnds, waited < SharedDisplay.longestWait, "\(waiter.event)")
      guard let refusals = waiter.answer else { continue }
      waiter.connection.isClosedByClient = true
      host.notify()
      check(waiter, refusals: refusals, host: host)
    }
    waiters.removeAll { $0.answer != nil }
  }

  /// Checks the answer that a waiter has got.
  private func check(_ waiter: Waiter, refusals: [Refusal], host: Host) {
    switch waiter.event {
    case .release(SharedDisplay.unknownScreen):
      let isLeaving = host.session.phase != .open || isHandingOver
      stage.require(.ownRefusals, refusals.count == 1 || isLeaving)
    case .release(SharedDisplay.releasedScreen):
      if refusals.isEmpty && !isHandingOver { host.handedOver.append(SharedDisplay.releasedScreen) }
    case .title(let number):
      stage.require(.ownRefusals, refusals.isEmpty)
      guard let renderer = host.renderer, renderer.end == nil else { break }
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
    guard let renderer = host.renderer, !renderer.isStuck, !isHandingOver else { return }
    stage.require(.screenCatchesUp, renderer.picture?.wireBytes == host.session.state.wireBytes)
  }
}

extension ProgressState {
  /// This state as a renderer is sent it. States are compared by these bytes, which leave out the
  /// settings that a state carries and that a renderer is not sent.
  var wireBytes: [UInt8] {
    var wire = WireWriter()
    write(to: &wire)
    return wire.bytes
  }
}
