import Graphics
import Model
import Settings
import System

/// The state and its motion, which all screens share. A timeline has no clock: its callers hand in
/// the times.
package final class Timeline {
  package private(set) var state = ProgressState()
  /// The number of states so far, by which a scene can tell that there is a new one.
  package private(set) var revision = 0
  private var motion: Motion
  private var estimator = Estimator()

  /// Whether the runner moves, and a stall is shown, while no progress is reported.
  private let busyLookMoves: Bool
  private let showsEstimate: Bool
  /// The time that the runner takes for one round.
  private let busyPeriod: Seconds
  /// How long the work may stand still before it counts as stalled. The delay may be infinite.
  private let stallDelay: Seconds
  /// Whether both the settings and the style want a shimmer.
  private let shimmers: Bool
  /// The time that the shimmer takes for one crossing.
  private let shimmerTime: Seconds
  /// The time from the start of one crossing to the start of the next.
  private let shimmerPeriod: Seconds

  /// The time at which the timeline began, from which the shimmer's periods are counted.
  private let start: Seconds
  /// The time at which the status last became busy.
  private var busySince: Seconds
  /// The time at which the value, the bytes or the status last changed.
  private var movedAt: Seconds

  package init(settings: Settings, start: Seconds) {
    let bar = settings.bar
    motion = Motion(easing: bar.easing, duration: bar.duration)
    busyLookMoves = bar.busyLookMoves && bar.style != BarStyles.nameOfNoBar
    showsEstimate = settings.text.showsEstimate
    busyPeriod = bar.busyPeriod
    stallDelay = busyLookMoves && bar.stallTime > 0 ? bar.stallTime : .infinity
    shimmers = bar.shimmers && BarStyles.named(bar.style)?.shimmers == true
    shimmerTime = settings.retro.shimmerTime
    shimmerPeriod = shimmerTime + settings.retro.shimmerRest
    self.start = start
    busySince = start
    movedAt = start
  }

  /// Takes in a new state. If `animated` is false, the bar is at its value at once.
  package func update(to new: ProgressState, at time: Seconds, animated: Bool = true) {
    let hasStartedAgain = new.generation != state.generation
    if hasStartedAgain {
      motion.jump(to: 0)
    }
    if hasStartedAgain || new.span != state.span {
      estimator = Estimator()
    }
    if new.status == .busy && state.status != .busy {
      busySince = time
    }
    if new.overall != state.overall || new.status != state.status || new.bytes != state.bytes {
      movedAt = time
    }
    if animated {
      motion.move(to: new.overall, at: time)
    } else {
      motion.jump(to: new.overall)
    }
    estimator.note(new, at: time)
    state = new
    revision &+= 1
  }

  /// Ends the bar's animation. This counts as a new state, so that the screens draw it.
  package func arriveAtOnce() {
    guard motion.end > -.infinity else { return }
    motion.jump(to: motion.target)
    revision &+= 1
  }

  /// The time at which the bar arrives at its value.
  package var arrivalTime: Seconds { motion.end }

  /// The moment for a still picture. The bar has arrived, the runner stands still, and there is no
  /// shimmer and no note.
  package var restingMoment: Moment {
    let runnerPhase = state.status == .busy ? BarState.restingPhase : nil
    let bar = BarState(value: motion.target, runnerPhase: runnerPhase)
    return Moment(bar: bar, status: state.status)
  }

  package func moment(at time: Seconds) -> Moment {
    var moment = restingMoment
    moment.bar.value = motion.value(at: time)
    if state.status == .done && time < motion.end {
      moment.status = .running
    }
    if runnerMoves {
      let rounds = max(0, time - busySince) / busyPeriod
      moment.bar.runnerPhase = rounds - rounds.rounded(.down)
    }
    if showsShimmer {
      let age = time - shimmerStart(before: time)
      moment.bar.shimmerAge = age < shimmerTime ? age : nil
    }
    if time >= stallTime {
      moment.note = .stalled(seconds: Int(floorOf: time - movedAt))
    } else if showsEstimate, let estimate = estimator.estimate(at: time) {
      moment.note = .estimate(estimate)
    }
    return moment
  }

  /// Returns when the picture next differs from the one at `time`. The result is `time` itself
  /// while something moves, and infinity once everything is still.
  package func nextChange(after time: Seconds) -> Seconds {
    if time < motion.end || runnerMoves { return time }

    // Once the work has stalled, the note counts whole seconds.
    let nextWholeSecond = movedAt + (time - movedAt).rounded(.down) + 1
    var next = time < stallTime ? stallTime : nextWholeSecond
    if showsEstimate && time < estimator.expiry {
      next = min(next, estimator.expiry)
    }
    if showsShimmer {
      let crossingStart = shimmerStart(before: time)
      let isCrossing = time - crossingStart < shimmerTime
      next = min(next, isCrossing ? time : crossingStart + shimmerPeriod)
    }
    return next
  }

  private var runnerMoves: Bool { state.status == .busy && busyLookMoves }

  private var showsShimmer: Bool { shimmers && state.status == .running && state.overall > 0 }

  /// The time from which the work counts as stalled, unless it moves before then.
  private var stallTime: Seconds { state.status == .running ? movedAt + stallDelay : .infinity }

  /// Returns the time at which the shimmer last set out, up to and including `time`.
  private func shimmerStart(before time: Seconds) -> Seconds {
    let wholePeriods = ((time - start) / shimmerPeriod).rounded(.down)
    return start + wholePeriods * shimmerPeriod
  }
}
