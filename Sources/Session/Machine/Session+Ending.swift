import Model
import System
import Wire

// The way from `open` to `ended`: settle, hold, finish. Each phase has a deadline.
extension Session {
  /// How long the steps of leaving may take.
  private struct Allowance {
    /// For the bar to arrive.
    let arrival: Seconds
    /// Beyond that, for the frame that shows it.
    let lastFrame: Seconds
    let finishing: Seconds

    var settling: Seconds { arrival + lastFrame }
  }

  private var allowance: Allowance {
    // `run` promises to return within the hold and 2 s. Its exit needs a little of that.
    if plan.kind == .command { return Allowance(arrival: 1, lastFrame: 0.4, finishing: 0.4) }
    let arrival = hasQuit ? Session.arrivalAfterOrder : plan.longestAnimation + 1
    return Allowance(arrival: arrival, lastFrame: 2.5, finishing: 3)
  }

  /// The pipe, the command or the demo is over.
  package mutating func endInput(at now: Seconds) {
    guard phase == .open else { return }
    hasNews = true
    actions.append(.stopListening)
    phase = .settling(serial: serial, until: now + allowance.settling)
    arrivalTime = now + allowance.arrival
  }

  /// A signal asks vitrine to stop, so there is no hold.
  package mutating func interrupt(at now: Seconds) {
    isInterrupted = true
    leaveAtOnce(plan.exitPolicy, at: now)
  }

  /// There is no display, and the user required one.
  package mutating func cancel(at now: Seconds) { leaveAtOnce(.restore, at: now) }

  private mutating func leaveAtOnce(_ policy: ExitPolicy, at now: Seconds) {
    endInput(at: now)
    switch phase {
    case .settling(_, let until): finish(policy, spareTime: until - now, at: now)
    case .holding(_, let spareTime): finish(policy, spareTime: spareTime, at: now)
    case .open, .finishing, .ended: break
    }
  }

  var phaseDeadline: Seconds {
    switch phase {
    case .open, .ended: .infinity
    // Only `run` is in too much of a hurry for a slow renderer. One that sticks is found out.
    case .settling where plan.kind != .command && renderer.owesAnswer: .infinity
    case .settling(_, let until), .holding(let until, _), .finishing(_, let until): until
    }
  }

  mutating func advancePhase(to now: Seconds) {
    let isReplaced = handover == .done && !renderer.isKeepingPicture && plan.kind.isResident
    if hasQuit || isReplaced { endInput(at: now) }

    if case .settling(let awaited, let until) = phase, isShown(awaited) || now >= phaseDeadline {
      phase = .holding(until: now + holdingTime, spareTime: until - now)
      arrivalTime = nil
    }
    if case .holding(let until, let spareTime) = phase, now >= until || handover != .none {
      finish(plan.exitPolicy, spareTime: spareTime, at: now)
    }
    // Asked to stop after a hand-over, we take the picture down too.
    if isInterrupted, case .finishing(.restore, _) = phase {
      renderer.dismiss(at: now, actions: &actions)
    }
    if case .finishing(_, let until) = phase, !renderer.isActive || now >= until {
      if renderer.isActive { renderer.end(.stuck, at: now, goal, actions: &actions) }
      phase = .ended
    }
  }

  private var holdingTime: Seconds {
    let hold = plan.hold(after: board.state.status)
    if hasQuit && (plan.kind == .listener || hold.isInfinite) { return 0 }
    return onDemand?.isIdle == true ? 0 : hold
  }

  private mutating func finish(_ policy: ExitPolicy, spareTime: Seconds, at now: Seconds) {
    hasNews = true
    let time = allowance.finishing + (plan.kind == .command ? max(0, spareTime) : 0)
    phase = .finishing(policy, until: now + time)
    // The other half is for giving the display back.
    arrivalTime = now + time / 2
  }
}
