import Graphics
import Model
import Settings
import System

/// The state and its motion, which all screens share. A timeline has no clock: its callers hand in
/// the times.
package final class Timeline {
  /// A stepped runner takes this many steps for one round.
  private static let stepsOfRunner = 6.0

  package private(set) var state = Screen()
  /// The number of states so far, by which a scene can tell that there is a new one.
  package private(set) var revision = 0
  /// The time at which the bar has arrived at its value, and the words and the seal stand. Each
  /// frame asks for it often, so it is stored whenever `motion` or `choreography` changes course.
  package private(set) var arrivalTime = -Seconds.infinity
  /// Whether every screen is black and white, so that nothing can fade.
  package var isOneBit: Bool {
    didSet { if isOneBit != oldValue { chooseTempo() } }
  }

  private let settings: Settings
  private var tempo: Tempo
  private var motion: Motion
  private var choreography: Choreography
  private var taskRates = TaskRates()
  /// Whether a row of the checklist has a spinner.
  private var hasActiveRow = false

  /// The time at which the timeline began, from which the shimmer's periods are counted.
  private let start: Seconds
  /// The time at which the status last became busy.
  private var busySince: Seconds
  /// The time at which the value, the bytes or the status last changed.
  private var movedAt: Seconds
  /// The last message before success.
  private var messageOfWork = ""
  /// When the open prompt came, or minus infinity if it is not to move.
  private var askedAt = -Seconds.infinity
  /// When the last character of a secret was typed.
  private var typedAt = -Seconds.infinity
  /// Since when pages have been turning.
  private var firstPageAt: Seconds

  package init(settings: Settings, start: Seconds) {
    self.settings = settings
    self.start = start
    isOneBit = settings.display.all.format == .mono
    tempo = Tempo(settings.inState(.busy), isOneBit: isOneBit)
    motion = Motion(easing: settings.bar.easing, duration: settings.bar.duration)
    choreography = Choreography(start: start)
    choreography.spin = tempo.spin
    busySince = start
    movedAt = start
    firstPageAt = start
  }

  /// Takes in a new screen. If `animated` is false, the bar is at its value at once.
  package func update(to screen: Screen, at time: Seconds, animated: Bool = true) {
    var new = screen
    new.tasks = screen.shownTasks
    let old = state
    state = new
    revision &+= 1
    let hasNewStatus = new.work.status != old.work.status
    if hasNewStatus { chooseTempo() }
    let hasStartedAgain = new.work.generation != old.work.generation
    if hasStartedAgain { motion.jump(to: 0) }
    taskRates.note(new.tasks, at: time)
    hasActiveRow = new.tasks.hasActiveRow && new.work.status.isWork
    if hasNewStatus && new.work.status == .busy { busySince = time }
    let hasMoved = new.work.overall != old.work.overall || new.work.bytes != old.work.bytes
    if hasNewStatus || hasMoved || new.isResting != old.isResting { movedAt = time }
    if new.work.status != .done { messageOfWork = new.work.message }

    // Behind a prompt, nobody would see the bar move.
    if animated && !tempo.isStepped && new.overlay == nil {
      let isFinishing = hasNewStatus && new.work.status == .done && tempo.look.hasSeal
      motion.move(
        to: new.work.overall, at: time, suggestedDuration: isFinishing ? Choreography.fillTime : nil
      )
    } else {
      motion.jump(to: new.work.overall)
    }
    let hasNewMark = new.tasks.rows.contains { row in
      row.work.status.isOutcome && old.tasks.row(row.id)?.status != row.status
    }
    let hasNewWords = new.title != old.title || new.work.message != old.work.message || hasNewMark
    choreography.change(
      to: Choreography.Shape(new), hasNewWords: hasNewWords, at: time, fillEnd: motion.end)
    if !animated || !tempo.hasTransitions || new.work.status == .notice || new.overlay != nil
      || old.overlay != nil
    {
      choreography.cut()
    }
    arrivalTime = max(motion.end, choreography.end)
    if new.overlay?.prompt?.number != old.overlay?.prompt?.number {
      askedAt = animated && tempo.hasTransitions ? time : -.infinity
      firstPageAt = time
    } else if let prompt = new.overlay?.prompt, prompt.question.isSecret,
      prompt.length > old.overlay?.prompt?.length ?? 0
    {
      typedAt = tempo.isStepped ? -.infinity : time
    }
    if hasNewStatus { firstPageAt = time }
  }

  /// The rates of the checklist's rows. A still picture has none.
  func rates(at moment: Moment) -> [TaskRates.Rate] {
    tempo.showsEstimate ? moment.time.map(taskRates.rates) ?? [] : []
  }

  private func chooseTempo() {
    tempo = Tempo(settings.inState(StateName(state.work.status)), isOneBit: isOneBit)
    choreography.spin = tempo.spin
  }

  /// Ends all animation towards the state. This counts as a new state, so that the screens draw it.
  package func arriveAtOnce() {
    guard arrivalTime > -.infinity else { return }
    motion.jump(to: motion.target)
    choreography.cut()
    arrivalTime = -.infinity
    revision &+= 1
  }

  /// The moment for a still picture. The bar has arrived, the runner and the spinner stand still,
  /// and there is no shimmer and no note.
  package var restingMoment: Moment {
    var bar = BarState(value: motion.target, runnerPhase: hasRunner ? BarState.restingPhase : nil)
    if tempo.look.hasSeal { bar.horizon = choreography.restingHorizon }
    var moment = Moment(bar: bar, status: state.work.status)
    moment.prompt = state.overlay?.prompt.map(PromptMotion.init(still:))
    return moment
  }

  @_optimize(speed)
  package func moment(at time: Seconds) -> Moment {
    var moment = restingMoment
    moment.time = time
    moment.page = Int(
      floorOf: max(0, time - firstPageAt) / Limits.timeOfPage + Choreography.tickTolerance)
    moment.nextPageAt = firstPageAt + Seconds(moment.page + 1) * Limits.timeOfPage
    if let overlay = state.overlay {
      moment.prompt = overlay.prompt.map {
        PromptMotion($0, since: askedAt, typedAt: typedAt, at: time, isStepped: tempo.isStepped)
      }
      return moment
    }
    moment.bar.value = motion.value(at: time)
    moment.rateExpiry = taskRates.nextExpiry(after: time)
    if hasActiveRow { moment.rowTurn = choreography.turn(at: time) }
    moment.textFade = choreography.textFade(at: time)
    if tempo.look.hasSeal { moment.bar.horizon = choreography.horizon(at: time) }
    if state.work.status == .done && time < max(motion.end, choreography.outcomeStart) {
      moment.status = .running
      if tempo.look.hasSeal { moment.heldMessage = messageOfWork }
    }
    if let since = runnerStart(before: time) {
      var rounds = max(0, time - since) / tempo.busyPeriod
      if tempo.isStepped { rounds = runnerSteps(from: since, to: time) / Timeline.stepsOfRunner }
      moment.bar.runnerPhase = rounds - rounds.rounded(.down)
      moment.bar.isStalled = state.work.status == .running
    }
    if showsShimmer {
      let age = time - shimmerStart(before: time)
      moment.bar.shimmerAge = age < tempo.shimmerTime ? age : nil
    }
    if time >= stallTime {
      moment.note = .stalled(seconds: Int(floorOf: time - movedAt))
    } else if tempo.showsEstimate, let estimate = state.estimate(at: time) {
      moment.note = .estimate(estimate)
    }
    return moment
  }

  /// Returns when the picture next differs from the one at `time`. The result is `time` itself
  /// while something moves, and infinity once everything is still.
  package func nextChange(after time: Seconds) -> Seconds {
    if time < arrivalTime { return time }
    if let overlay = state.overlay {
      guard let prompt = overlay.prompt else { return .infinity }
      let dimsAt = typedAt + PromptMotion.litTime
      let next = PromptMotion.nextChange(
        of: prompt, since: askedAt, after: time, isStepped: tempo.isStepped)
      return time < dimsAt ? min(next, dimsAt) : next
    }

    // Once the work has stalled, the note counts whole seconds.
    let nextWholeSecond = movedAt + (time - movedAt).rounded(.down) + 1
    var next = min(
      time < stallTime ? stallTime : nextWholeSecond, taskRates.nextExpiry(after: time))
    if hasActiveRow || showsSpinner {
      next = min(next, choreography.nextSpinnerChange(after: time))
    }
    if let since = runnerStart(before: time) {
      guard tempo.isStepped else { return time }
      let nextRounds = (runnerSteps(from: since, to: time) + 1) / Timeline.stepsOfRunner
      next = min(next, since + nextRounds * tempo.busyPeriod)
    }
    if tempo.showsEstimate { next = min(next, state.nextEstimate(after: time)) }
    if showsShimmer {
      let crossingStart = shimmerStart(before: time)
      let isCrossing = time - crossingStart < tempo.shimmerTime
      next = min(next, isCrossing ? time : crossingStart + tempo.shimmerPeriod)
    }
    return next
  }

  /// Whether the bar is busy. Until `beam` has a value, its spinner shows that instead.
  private var hasRunner: Bool { state.work.status == .busy && !showsSpinner }

  private var showsSpinner: Bool { tempo.look.hasSeal && choreography.shape == .spinner }

  /// Returns since when the runner has been moving, or nil if it is not. With `beam`, it also moves
  /// while the work has stalled.
  private func runnerStart(before time: Seconds) -> Seconds? {
    if hasRunner && tempo.busyLookMoves { return busySince }
    return tempo.look.hasSeal && time >= stallTime && state.work.overall > 0 ? stallTime : nil
  }

  /// Returns how many whole steps a stepped runner has taken.
  private func runnerSteps(from start: Seconds, to time: Seconds) -> Double {
    let steps = max(0, time - start) / tempo.busyPeriod * Timeline.stepsOfRunner
    return (steps + Choreography.tickTolerance).rounded(.down)
  }

  private var showsShimmer: Bool { tempo.shimmers && isMeantToMove && state.work.overall > 0 }

  private var isMeantToMove: Bool { state.work.status == .running && !state.isResting }

  /// The time from which the work counts as stalled, unless it moves before then.
  private var stallTime: Seconds {
    isMeantToMove ? movedAt + tempo.stallDelay : .infinity
  }

  /// Returns the time at which the shimmer last set out, up to and including `time`.
  private func shimmerStart(before time: Seconds) -> Seconds {
    let wholePeriods = ((time - start) / tempo.shimmerPeriod).rounded(.down)
    return start + wholePeriods * tempo.shimmerPeriod
  }
}

extension StateName {
  package init(_ status: Work.Status) {
    switch status {
    case .busy: self = .busy
    case .running: self = .running
    case .done: self = .done
    case .failed: self = .failed
    case .notice: self = .notice
    }
  }
}
