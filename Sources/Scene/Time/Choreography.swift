import Model
import System

/// How far the spinner, the bar and the seal of `beam` have come or gone. Each share is 0...1.
struct Horizon: Equatable {
  var spinnerOpacity: Float = 0
  /// Where the spinner's head is, in turns clockwise from twelve o'clock.
  var spinnerTurn = 0.0
  /// How far the track has opened from its centre.
  var opening: Float = 1
  /// How far the bar has thinned to a line.
  var thinning: Float = 0
  /// The seal's size, which goes a little past 1 as it pops up.
  var sealScale: Float = 0
  /// How much of the tick has been written.
  var tickShare: Float = 0
}

/// A change of words, in which the old ones fade out and then the new ones fade in.
package struct TextFade: Equatable {
  static let leavingTime: Seconds = 0.08
  static let arrivingTime: Seconds = 0.16

  /// The time since the change.
  let age: Seconds

  var leavingOpacity: Float { Float((1 - age / TextFade.leavingTime).asShare) }
  /// The size of a row's new mark, which grows at once.
  var markScale: Float { Float(Curve.out.value(at: age / TextFade.arrivingTime)) }
  var arrivingOpacity: Float {
    Float(((age - TextFade.leavingTime) / TextFade.arrivingTime).asShare)
  }
}

/// The transitions of `beam`, as a function of time.
///
///     change           seconds from the change
///     to the spinner   0.3 ─fades in─ 0.5 ─turns─
///     to the bar       0 ─spinner fades─ 0.12 ─track opens─ 0.36
///     to success       0 ─bar fills─ 0.24 ─thins─ 0.4 ─seal pops─ 0.64 ─tick─ 0.84
///     to a failure     0 ─thins─ 0.12 ─seal grows─ 0.32
struct Choreography {
  enum Shape {
    case spinner
    case bar
    case done
    case failed

    init(_ state: Screen) {
      switch state.work.status {
      case .done: self = .done
      case .failed: self = .failed
      // A notice has no part that follows the horizon.
      case .notice: self = .bar
      case .busy, .running: self = state.awaitsFirstValue ? .spinner : .bar
      }
    }
  }

  /// How the spinner turns.
  enum Spin {
    case smooth
    /// It moves a quarter of a turn at a time.
    case stepped
    case still
  }

  static let fillTime: Seconds = 0.24
  /// Work that reports a value within this time never shows the spinner.
  private static let spinnerDelay: Seconds = 0.3
  private static let spinnerArrivingTime: Seconds = 0.2
  private static let spinnerLeavingTime: Seconds = 0.12
  private static let turnTime: Seconds = 1.2
  private static let smoothTick: Seconds = 1.0 / 30
  static let restingTurn = 0.375
  private static let openingTime: Seconds = 0.24
  private static let doneThinningTime: Seconds = 0.16
  private static let doneSealTime: Seconds = 0.24
  private static let tickTime: Seconds = 0.2
  private static let failedThinningTime: Seconds = 0.12
  private static let failedSealTime: Seconds = 0.2
  /// Words that change again within this time are cut, because fading them would only flicker.
  private static let shortestFadeInterval: Seconds = 0.5
  /// A time that is meant to lie on a tick may fall short of it by this many ticks.
  static let tickTolerance = 1e-6

  private(set) var shape = Shape.spinner
  var spin = Spin.smooth
  private var spinnerSince: Seconds
  /// When the spinner began to fade out, and how it looked then.
  private var spinnerLeftAt = -Seconds.infinity
  private var lastSpinner = Horizon()
  private var openingStart = -Seconds.infinity
  /// When the outcome takes the place of the work.
  private(set) var outcomeStart = -Seconds.infinity
  private var wordsChangedAt = -Seconds.infinity
  private var fadeStart = -Seconds.infinity

  init(start: Seconds) { spinnerSince = start }

  /// The time at which all transitions are over. The spinner's own movement does not count.
  var end: Seconds {
    let outcomeTime =
      shape == .done
      ? Self.doneThinningTime + Self.doneSealTime + Self.tickTime
      : Self.failedThinningTime + Self.failedSealTime
    let fadeEnd = fadeStart + TextFade.leavingTime + TextFade.arrivingTime
    return max(openingStart + Self.openingTime, outcomeStart + outcomeTime, fadeEnd)
  }

  /// Takes in a new state. `fillEnd` is when the bar will have arrived at its value.
  mutating func change(to new: Shape, hasNewWords: Bool, at time: Seconds, fillEnd: Seconds) {
    let old = shape
    if old == .spinner && new != .spinner {
      lastSpinner = horizon(at: time)
      let isSeen = lastSpinner.spinnerOpacity > 0 && new != .failed
      spinnerLeftAt = isSeen ? time : -.infinity
      openingStart = new == .failed ? -.infinity : time + (isSeen ? Self.spinnerLeavingTime : 0)
    }
    shape = new
    if new != old {
      switch new {
      case .spinner:
        spinnerSince = time
        cut()
      case .bar: outcomeStart = -.infinity
      case .done: outcomeStart = max(time, fillEnd, openingStart + Self.openingTime)
      case .failed:
        cut()
        outcomeStart = time
      }
    }
    guard hasNewWords || new != old else { return }
    let changeTime = max(time, outcomeStart)
    // A failure's cause must not wait.
    let fades = changeTime - wordsChangedAt >= Self.shortestFadeInterval && new != .failed
    fadeStart = fades ? changeTime : -.infinity
    wordsChangedAt = time
  }

  /// Ends all transitions at once.
  mutating func cut() {
    spinnerLeftAt = -.infinity
    openingStart = -.infinity
    outcomeStart = -.infinity
    fadeStart = -.infinity
  }

  func textFade(at time: Seconds) -> TextFade? {
    let age = time - fadeStart
    return age >= 0 && age < TextFade.leavingTime + TextFade.arrivingTime ? TextFade(age: age) : nil
  }

  /// The horizon in a still picture.
  var restingHorizon: Horizon {
    switch shape {
    case .spinner: Horizon(spinnerOpacity: 1, spinnerTurn: Self.restingTurn, opening: 0)
    case .bar: Horizon()
    case .done, .failed: Horizon(thinning: 1, sealScale: 1, tickShare: 1)
    }
  }

  func horizon(at time: Seconds) -> Horizon {
    var horizon = restingHorizon
    if shape == .spinner {
      guard spin != .still else { return horizon }
      let age = ticks(upTo: time) * tick
      horizon.spinnerTurn = turn(at: time)
      if spin == .smooth {
        horizon.spinnerOpacity = Float(
          ((age - Self.spinnerDelay) / Self.spinnerArrivingTime).asShare)
      }
      return horizon
    }
    guard time < end else { return horizon }

    func eased(from start: Seconds, over duration: Seconds) -> Float {
      Float(Curve.out.value(at: (time - start) / duration))
    }
    horizon.opening = eased(from: openingStart, over: Self.openingTime)
    let left = eased(from: spinnerLeftAt, over: Self.spinnerLeavingTime)
    if left < 1 {
      horizon.spinnerOpacity = lastSpinner.spinnerOpacity * (1 - left)
      horizon.spinnerTurn = lastSpinner.spinnerTurn
    }
    if shape == .done {
      let sealStart = outcomeStart + Self.doneThinningTime
      horizon.thinning = eased(from: outcomeStart, over: Self.doneThinningTime)
      horizon.sealScale = Float(Curve.pop.value(at: (time - sealStart) / Self.doneSealTime))
      horizon.tickShare = eased(from: sealStart + Self.doneSealTime, over: Self.tickTime)
    } else if shape == .failed {
      horizon.thinning = eased(from: outcomeStart, over: Self.failedThinningTime)
      horizon.sealScale = eased(
        from: outcomeStart + Self.failedThinningTime, over: Self.failedSealTime)
    }
    return horizon
  }

  /// Where the head of any spinner is.
  func turn(at time: Seconds) -> Double {
    let turns = Self.restingTurn + (spin == .still ? 0 : ticks(upTo: time) * tick / Self.turnTime)
    return turns - turns.rounded(.down)
  }

  /// When a spinner next differs from how it is at `time`, or infinity if it never does.
  func nextSpinnerChange(after time: Seconds) -> Seconds {
    guard spin != .still else { return .infinity }
    let next = spinnerSince + (ticks(upTo: time) + 1) * tick
    return spin == .smooth && shape == .spinner
      ? max(next, spinnerSince + Self.spinnerDelay + tick) : next
  }

  /// The time from one picture of the spinner to the next.
  private var tick: Seconds { spin == .smooth ? Self.smoothTick : Self.turnTime / 4 }

  private func ticks(upTo time: Seconds) -> Double {
    (max(0, time - spinnerSince) / tick + Self.tickTolerance).rounded(.down)
  }
}

extension Screen {
  /// Whether nothing at all is known of the progress yet.
  var awaitsFirstValue: Bool {
    work.status == .busy && work.overall == 0 && work.value == nil && work.span == nil
      && work.bytes == nil && tasks.isEmpty
  }
}
