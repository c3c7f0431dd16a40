import Model
import PromptMachine
import System
import Wire

// A session goes from `open` to `ended` by settling, holding and finishing. Each of these phases
// has a deadline.
extension Session {
  /// How long the steps of leaving may take.
  private struct Allowance {
    /// The time for the bar to arrive at its last value.
    let arrival: Seconds
    /// The further time for the frame that shows the arrival.
    let lastFrame: Seconds
    /// The time for the renderer to give the display back.
    let finishing: Seconds

    var settling: Seconds { arrival + lastFrame }
  }

  /// The time that the bar gets to arrive beyond the length of its longest animation.
  private static let animationMargin: Seconds = 1

  private var allowance: Allowance {
    // `run` promises to return within the hold and 2 s. These add up to 1.8 s, which leaves a
    // little for its exit.
    if plan.kind == .command { return Allowance(arrival: 1, lastFrame: 0.4, finishing: 0.4) }
    let usualArrival = plan.longestAnimation + Session.animationMargin
    let arrival = hasQuit ? Session.arrivalAfterOrder : usualArrival
    return Allowance(arrival: arrival, lastFrame: 2.5, finishing: 3)
  }

  /// Begins an orderly end, because the pipe, the command or the demo is over.
  package func endInput(at now: Seconds) { endInput(at: now, leavingState: false) }

  private func endInput(at now: Seconds, leavingState: Bool) {
    guard phase == .open else { return }
    hasNews = true
    leavesState = leavingState
    if !plan.listensDuringHold { actions.append(.stopListening(leavingState: leavingState)) }
    phase = .settling(serial: serial, until: now + allowance.settling)
    arrivalTime = now + allowance.arrival
  }

  /// Ends without a hold, because a signal asks vitrine to stop. That may be half of a restart.
  ///
  /// `expectsMore` means that a script may have more to say, which is for a successor.
  package func interrupt(at now: Seconds, expectsMore: Bool = false) {
    endInput(at: now, leavingState: (board.hasUnfinishedBusiness || expectsMore) && !hasQuit)
    quit(plan.exitPolicy, at: now)
  }

  /// Ends without a hold and restores the console, because the user required a display and there is
  /// none.
  package func cancel(at now: Seconds) { leaveAtOnce(.restore, at: now) }

  func leaveAtOnce(_ policy: ExitPolicy, at now: Seconds) {
    endInput(at: now)
    switch phase {
    case .settling(_, let until): finish(policy, spareTime: until - now, at: now)
    case .holding(_, let spareTime): finish(policy, spareTime: spareTime, at: now)
    case .open, .finishing, .ended: break
    }
  }

  /// The time at which the present phase ends at the latest, or infinity.
  var phaseDeadline: Seconds {
    switch phase {
    case .open, .ended: .infinity
    // Only `run` is in too much of a hurry to wait for a slow renderer. The others can wait with no
    // deadline here, because `RendererLife` detects a renderer that is stuck.
    case .settling where plan.kind != .command && renderer.owesAnswer: .infinity
    case .settling(_, let until), .holding(let until, _), .finishing(_, let until): until
    }
  }

  /// Moves on through as many phases as are over.
  func advancePhase(to now: Seconds) {
    let hasSuccessorTakenOver = handover == .done && !renderer.isKeepingPicture && !isDeactivated
    if hasQuit || (hasSuccessorTakenOver && plan.kind.isResident) { endInput(at: now) }

    if case .settling(let awaited, let until) = phase, isShown(awaited) || now >= phaseDeadline {
      phase = .holding(until: now + holdingTime, spareTime: until - now)
      arrivalTime = nil
    }
    if case .holding(let until, let spareTime) = phase, now >= until || handover != .none {
      let lingers = plan.letsFailureLinger && board.hasFailed
      finish(lingers ? .linger : plan.exitPolicy, spareTime: spareTime, at: now)
    }
    // If vitrine is asked to stop after a hand-over, it takes the kept picture down too.
    if isInterrupted, case .finishing(.restore, _) = phase {
      renderer.dismiss(at: now, actions: &actions)
    }
    if case .finishing(let policy, let until) = phase, prompts.isDraining {
      phase = .finishing(policy, until: max(until, prompts.deadline + allowance.finishing))
    } else if case .finishing(_, let until) = phase, !renderer.isActive || now >= until {
      if renderer.isActive { renderer.end(.stuck, at: now, goal, actions: &actions) }
      phase = .ended
    }
  }

  /// How long the last picture stays up before the session finishes.
  private var holdingTime: Seconds {
    let hold = plan.hold(afterFailure: board.hasFailed)
    if hasQuit && (plan.kind == .listener || hold.isInfinite) { return 0 }
    return onDemand?.isIdle == true ? 0 : hold
  }

  /// Enters the finishing phase. Under `run`, the renderer also gets the `spareTime` that settling
  /// did not use.
  private func finish(_ policy: ExitPolicy, spareTime: Seconds, at now: Seconds) {
    hasNews = true
    if plan.listensDuringHold { actions.append(.stopListening(leavingState: false)) }
    let extraTime = plan.kind == .command ? max(0, spareTime) : 0
    let allowedTime = allowance.finishing + extraTime
    phase = .finishing(policy, until: now + allowedTime)
    // The bar gets half of the time, and the other half is for giving the display back.
    arrivalTime = now + allowedTime / 2
  }
}
