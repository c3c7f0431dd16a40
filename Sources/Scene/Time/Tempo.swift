import Settings
import System

/// What the settings of one state say about movement.
struct Tempo {
  /// Below this many frames a second, a transition would only be a jerk.
  private static let slowestSmoothRate = 10.0

  let look: Look
  /// Whether `beam` moves in a few large steps, and makes every change a cut.
  let isStepped: Bool
  /// Whether `beam` has its transitions.
  let hasTransitions: Bool
  /// Whether the runner moves, and a stall is shown, while no progress is reported.
  let busyLookMoves: Bool
  let showsEstimate: Bool
  /// The time that the runner takes for one round.
  let busyPeriod: Seconds
  /// How long the work may stand still before it counts as stalled. The delay may be infinite.
  let stallDelay: Seconds
  /// Whether both the settings and the style want a shimmer.
  let shimmers: Bool
  /// The time that the shimmer takes for one crossing.
  let shimmerTime: Seconds
  /// The time from the start of one crossing to the start of the next.
  let shimmerPeriod: Seconds

  init(_ settings: Settings, isOneBit: Bool) {
    let bar = settings.bar
    let style = BarStyles.named(bar.style)
    let isSlow = (settings.display.frameRate ?? .infinity) < Tempo.slowestSmoothRate
    look = Look(style)
    isStepped = look.hasSeal && (isOneBit || isSlow || bar.easing == .none)
    hasTransitions = look.hasSeal && !isStepped && bar.shimmers
    busyLookMoves = bar.busyLookMoves && style != nil
    showsEstimate =
      settings.text.showsEstimate ?? !(look.adapts && settings.layout.anchors == .splash)
    busyPeriod = bar.busyPeriod ?? look.busyPeriod
    stallDelay = busyLookMoves && bar.stallTime > 0 ? bar.stallTime : .infinity
    shimmers = bar.shimmers && style?.shimmers == true
    shimmerTime = settings.retro.shimmerTime
    shimmerPeriod = shimmerTime + settings.retro.shimmerRest
  }

  var spin: Choreography.Spin {
    guard busyLookMoves else { return .still }
    return isStepped ? .stepped : .smooth
  }
}
