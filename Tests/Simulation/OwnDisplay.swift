/// A `run` or a pipe that has the display itself, with a renderer that fails at any moment.
final class OwnDisplay {
  private let stage: Stage
  private let plan: SessionPlan
  private let host: Host
  private let job = JobID(-1)
  private var isTroubled = false

  init(_ stage: Stage) {
    var plan = SessionPlan(stage.chance(0.7) ? .command : .pipe)
    plan.hold = stage.chance(0.5) ? 0 : stage.number(0...5)
    plan.holdAfterFailure = plan.hold
    plan.exitPolicy = stage.pick([.restore, .keep, .blank])!
    self.stage = stage
    self.plan = plan
    host = Host(plan, on: stage)
    host.session.addOwnJob(job, role: plan.kind == .command ? .run : .stream)
  }

  func play() {
    emit(.commandStarted)
    for _ in 0..<stage.count(0...8) {
      emit(.progress(Position(stage.number(0...1))))
      passTime(atMost: 3)
    }
    emit(stage.chance(0.5) ? .commandSucceeded : .commandFailed(status: 1, nil, lastLines: []))
    host.session.endInput(at: stage.now)
    let inputEnd = stage.now
    for _ in 0..<3 { passTime(atMost: 1) }
    let isInterrupted = host.endedAt == nil && stage.chance(0.1)
    if isInterrupted { host.session.interrupt(at: stage.now) }
    stage.run(until: stage.now + 500) {}

    // A pipe waits for a renderer that is slow, which it is here for at most 15 s at a time.
    let taken = (host.endedAt ?? .infinity) - inputEnd
    let allowed = plan.hold + (plan.kind == .command ? 2 : 25)
    stage.require(.endsInTime, taken <= allowed, "It took \(taken) s.")
    if !isTroubled && !isInterrupted {
      let isShown = host.lastPicture.map(asSent) == asSent(host.session.state)
      stage.require(.holds, isShown && taken >= plan.hold)
    }
    stage.actors = []
  }

  private func emit(_ event: Event) {
    let envelope = Envelope(.event(event), from: job, .notBefore(stage.now))
    host.session.receive(envelope, at: stage.now)
  }

  private func passTime(atMost longest: Seconds) {
    stage.run(until: stage.now + stage.number(0...longest)) {}
    guard stage.chance(0.15), let renderer = host.renderer else { return }
    isTroubled = true
    _ = renderer.suffer(on: stage)
    host.failsToFork = stage.chance(0.1)
  }
}
