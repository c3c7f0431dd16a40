import Graphics
import Model
import Settings
import System

/// All that depends on time, at one time.
package struct Moment: Equatable {
  package enum Note: Equatable {
    case estimate(Estimate)
    case stalled(seconds: Int)
  }

  package var bar: BarState
  /// Success shows only once the bar has arrived.
  package var status: ProgressState.Status
  package var note: Note?
}

/// The state and its motion, which all screens share. It knows no clock: times are handed in.
package final class Timeline {
  package private(set) var state = ProgressState()
  /// Counts the states so far.
  package private(set) var revision = 0
  private var motion: Motion
  private var estimator = Estimator()
  private let hasIdleMotion: Bool
  private let showsEstimate: Bool
  private let busyPeriod: Seconds
  private let stallDelay: Seconds
  private let shimmerTime: Seconds
  private let shimmerPeriod: Seconds
  private let shimmers: Bool
  private let start: Seconds
  private var busySince: Seconds
  private var movedAt: Seconds

  package init(settings: Settings, start: Seconds) {
    hasIdleMotion = settings.bar.hasIdleMotion && settings.bar.style != "none"
    showsEstimate = settings.text.showsEstimate
    busyPeriod = settings.bar.busyPeriod
    stallDelay = hasIdleMotion && settings.bar.stallTime > 0 ? settings.bar.stallTime : .infinity
    shimmerTime = settings.retro.shimmerTime
    shimmerPeriod = shimmerTime + settings.retro.shimmerRest
    self.start = start
    busySince = start
    movedAt = start
    motion = Motion(easing: settings.bar.easing, duration: settings.bar.duration)
    shimmers = settings.bar.shimmers && BarStyles.named(settings.bar.style)?.shimmers == true
  }

  /// Without `animated`, the bar is at its value at once.
  package func update(to new: ProgressState, at time: Seconds, animated: Bool = true) {
    if new.generation != state.generation { motion.jump(to: 0) }
    if new.generation != state.generation || new.span != state.span { estimator = Estimator() }
    if new.status == .busy && state.status != .busy { busySince = time }
    if new.overall != state.overall || new.status != state.status || new.bytes != state.bytes {
      movedAt = time
    }
    if animated { motion.move(to: new.overall, at: time) } else { motion.jump(to: new.overall) }
    estimator.note(new, at: time)
    state = new
    revision &+= 1
  }

  /// Ends the bar's animation. That counts as a new state, so the screens draw it.
  package func arriveAtOnce() {
    guard motion.end > -.infinity else { return }
    motion.jump(to: motion.target)
    revision &+= 1
  }

  /// When the bar will have arrived.
  package var restTime: Seconds { motion.end }

  /// The picture with the bar arrived, and nothing that only passes the time.
  package var restingMoment: Moment {
    let runner = state.status == .busy ? BarState.restingPhase : nil
    return Moment(bar: BarState(value: motion.target, runnerPhase: runner), status: state.status)
  }

  package func moment(at time: Seconds) -> Moment {
    var moment = restingMoment
    moment.bar.value = motion.value(at: time)
    if state.status == .done && time < motion.end { moment.status = .running }
    if runnerMoves {
      let rounds = max(0, time - busySince) / busyPeriod
      moment.bar.runnerPhase = rounds - rounds.rounded(.down)
    }
    if showsShimmer, case let age = time - shimmerStart(before: time), age < shimmerTime {
      moment.bar.shimmerAge = age
    }
    if time >= stallTime {
      moment.note = .stalled(seconds: Int(floorOf: time - movedAt))
    } else if showsEstimate {
      moment.note = estimator.estimate(at: time).map { .estimate($0) }
    }
    return moment
  }

  /// When the picture next differs from that at `time`: `time` itself while something moves,
  /// and never once all is still.
  package func nextChange(after time: Seconds) -> Seconds {
    if time < motion.end || runnerMoves { return time }
    var next = time < stallTime ? stallTime : movedAt + (time - movedAt).rounded(.down) + 1
    if showsEstimate && time < estimator.expiry { next = min(next, estimator.expiry) }
    if showsShimmer {
      let began = shimmerStart(before: time)
      next = min(next, time - began < shimmerTime ? time : began + shimmerPeriod)
    }
    return next
  }

  private var runnerMoves: Bool { state.status == .busy && hasIdleMotion }
  private var showsShimmer: Bool { shimmers && state.status == .running && state.overall > 0 }

  private func shimmerStart(before time: Seconds) -> Seconds {
    start + ((time - start) / shimmerPeriod).rounded(.down) * shimmerPeriod
  }

  private var stallTime: Seconds { state.status == .running ? movedAt + stallDelay : .infinity }
}
