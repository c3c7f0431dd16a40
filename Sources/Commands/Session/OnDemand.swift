import ProgressModel
import System

/// `--on-demand`: hides the picture while nothing is going on, and shows it when work begins.
struct OnDemand {
  /// Hidden because nothing is going on, and not by `@hide`.
  private(set) var isIdle = false
  /// When an outcome will have been held long enough.
  private(set) var idleAt = Seconds.infinity
  private let firstMessage: String

  /// Starts idle.
  init(_ state: inout ProgressState) {
    firstMessage = state.message
    becomeIdle(&state)
  }

  /// Comes before the event is applied.
  mutating func prepare(_ state: inout ProgressState, for event: Event) {
    switch event {
    case .progress, .amount, .enter, .busy: if state.status == .done { startAfresh(&state) }
    case .commandStarted: if state.status.isOutcome { startAfresh(&state) }
    case .done, .fail, .commandFailed, .show: break
    default: return
    }
    if isIdle { state.apply(.show) }
    isIdle = false
  }

  /// The hold starts once the outcome `isShown`. Returns whether the state changed.
  mutating func advance(_ state: inout ProgressState, to now: Seconds, isShown: Bool, hold: Seconds)
    -> Bool
  {
    if !state.status.isOutcome {
      idleAt = .infinity
    } else if idleAt.isInfinite && isShown {
      idleAt = now + hold
    }
    guard now >= idleAt else { return false }
    becomeIdle(&state)
    return true
  }

  private func startAfresh(_ state: inout ProgressState) {
    state.apply(.reset)
    state.apply(.message(firstMessage))
  }

  private mutating func becomeIdle(_ state: inout ProgressState) {
    startAfresh(&state)
    state.apply(.hide)
    (isIdle, idleAt) = (true, .infinity)
  }
}
