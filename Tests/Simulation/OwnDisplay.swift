import Model
import SessionMachine
import System
import Wire

/// The scenario of a `run` or a pipe that has the display itself, with a renderer that may fail at
/// any moment.
final class OwnDisplay {
  /// `run` promises to return within the hold and this time.
  private static let longestEndOfRun: Seconds = 2
  /// A pipe waits for a renderer that is slow, which here lasts at most 15 s at a time.
  private static let longestEndOfPipe: Seconds = 25

  private let stage: Stage
  private let plan: SessionPlan
  private let host: Host
  private let job = JobID(-1)
  private var hasHadFault = false

  init(_ stage: Stage) {
    var plan = SessionPlan(stage.chance(0.7) ? .command : .pipe)
    plan.hold = stage.chance(0.5) ? 0 : stage.number(0...5)
    plan.holdAfterFailure = plan.hold
    plan.letsFailureLinger = stage.chance(0.3)
    plan.exitPolicy = stage.pick([.restore, .keep, .blank])!
    self.stage = stage
    self.plan = plan
    host = Host(plan, on: stage)
    host.session.addOwnJob(job, Identity(plan.kind == .command ? .run : .stream))
  }

  /// Plays one schedule: a command starts, reports some values and ends.
  func play() {
    emit(.commandStarted)
    for _ in 0..<stage.count(0...8) {
      emit(.progress(Position(stage.number(0...1))))
      passTime(atMost: 3)
    }
    emit(
      .work(stage.chance(0.5) ? .commandSucceeded : .commandFailed(status: 1, lastLines: []), nil))
    host.session.endInput(at: stage.now)
    let inputEnd = stage.now
    for _ in 0..<3 { passTime(atMost: 1) }
    let isInterrupted = host.endedAt == nil && stage.chance(0.1)
    if isInterrupted { host.session.interrupt(at: stage.now) }
    stage.run(until: stage.now + Stage.timeToComeToRest) {}
    checkEnd(inputEnd: inputEnd, isInterrupted: isInterrupted)
    stage.actors = []
  }

  private func checkEnd(inputEnd: Seconds, isInterrupted: Bool) {
    let taken = (host.endedAt ?? .infinity) - inputEnd
    let longestEnd =
      plan.kind == .command ? OwnDisplay.longestEndOfRun : OwnDisplay.longestEndOfPipe
    stage.require(.endsInTime, taken <= plan.hold + longestEnd, "It took \(taken) s.")
    if !hasHadFault && !isInterrupted {
      let isShown = host.lastPicture?.screen.wireBytes == host.session.screen.wireBytes
      stage.require(.holds, isShown && taken >= plan.hold)
    }
  }

  private func emit(_ event: Event) {
    let envelope = Envelope(.event(event), from: job, .notBefore(stage.now))
    host.session.receive(envelope, at: stage.now)
  }

  /// Lets a random time pass, and then sometimes makes the renderer fail.
  private func passTime(atMost longest: Seconds) {
    stage.run(until: stage.now + stage.number(0...longest)) {}
    guard stage.chance(0.15), let renderer = host.renderer else { return }
    hasHadFault = true
    _ = renderer.injectFault()
    host.failsToFork = stage.chance(0.1)
  }
}
