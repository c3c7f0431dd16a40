import Settings
import System

/// The value on screen as a function of time, on its way to the reported value.
///
/// The easing `smooth` is a cubic that leaves at the bar's present speed and arrives at rest, so a
/// stream of reports gives one fluid movement. The cubic would overshoot if it left at more than
/// three times its mean speed, so in that case the movement is made shorter.
///
/// For example, with a duration of 0.8 s, a bar at rest sets out from 0 to 0.5. After 0.4 s it is
/// at 0.25 and moves at 0.9375 a second. If the target then becomes 0.4, the distance left is 0.15,
/// and the new movement takes 3 * 0.15 / 0.9375 = 0.48 s instead of 0.8 s. Halfway through, the bar
/// is at 0.25 + 0.075 + 0.056 = 0.381: its origin, half the distance, and what its speed has added.
package struct Motion {
  /// The cubic does not overshoot as long as it starts at no more than this times its mean speed.
  private static let largestSpeedRatio = 3.0
  private static let usualDuration: Seconds = 0.8

  private let easing: Easing
  /// How long the settings want a movement to take, if they say.
  private let wantedDuration: MotionDuration?

  // These describe the current movement, or the last one. Values are shares of the bar.
  private var origin: Double = 0
  /// The speed at `start`, in shares of the bar a second.
  private var initialSpeed: Double = 0
  private var start: Seconds = -.infinity
  private var duration: Seconds = 0
  /// The value that the bar comes to rest at.
  package private(set) var target: Double = 0

  package init(easing: Easing, duration: MotionDuration?) {
    self.easing = easing
    wantedDuration = duration
  }

  /// The time at which the bar comes to rest. After a jump it is minus infinity.
  package var end: Seconds { start + duration }

  /// Puts the bar at `value` with no movement.
  package mutating func jump(to value: Double) {
    origin = value
    target = value
    initialSpeed = 0
    start = -.infinity
    duration = 0
  }

  /// Starts a movement to `newTarget` from the value that is on screen at `time`. It takes
  /// `suggestedDuration` unless the settings give one.
  package mutating func move(
    to newTarget: Double, at time: Seconds, suggestedDuration: Seconds? = nil
  ) {
    guard newTarget != target || (suggestedDuration != nil && time < end) else { return }
    guard easing != .none else {
      jump(to: newTarget)
      return
    }
    let currentValue = value(at: time)
    let currentSpeed = speed(at: time)
    let distance = newTarget - currentValue
    let isHeadingForTarget = currentSpeed * distance > 0

    origin = currentValue
    target = newTarget
    start = time
    initialSpeed = isHeadingForTarget ? currentSpeed : 0
    switch wantedDuration {
    case .seconds(let seconds): duration = seconds
    case .distance: duration = abs(distance)
    case nil: duration = suggestedDuration ?? Motion.usualDuration
    }
    if initialSpeed != 0 {
      duration = min(duration, Motion.largestSpeedRatio * distance / initialSpeed)
    }
  }

  package func value(at time: Seconds) -> Double {
    guard time < end else { return target }
    guard time > start else { return origin }
    let value = origin + displacement(at: (time - start) / duration)
    // The settings may give a curve that overshoots, but the bar must not.
    return value.clamped(to: min(origin, target)...max(origin, target))
  }

  /// Returns how far the bar is from its origin once `share`, 0...1, of the duration has passed.
  private func displacement(at share: Double) -> Double {
    let distance = target - origin
    if case .bezier(let x1, let y1, let x2, let y2) = easing {
      return distance * Curve(x1: x1, y1: y1, x2: x2, y2: y2).value(at: share)
    }
    let fromRest = distance * share * share * (3 - 2 * share)
    let fromInitialSpeed = initialSpeed * duration * share * (1 - share) * (1 - share)
    return fromRest + fromInitialSpeed
  }

  /// Returns the derivative of the `smooth` curve. Every other easing counts as standing still.
  private func speed(at time: Seconds) -> Double {
    guard easing == .smooth, time < end, duration > 0 else { return 0 }
    let share = max(0, (time - start) / duration)
    let fromRest = (target - origin) / duration * 6 * share * (1 - share)
    let fromInitialSpeed = initialSpeed * (1 - share) * (1 - 3 * share)
    return fromRest + fromInitialSpeed
  }
}
