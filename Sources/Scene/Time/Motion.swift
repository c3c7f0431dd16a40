import Settings
import System

/// The value on screen as a function of time, on its way to the reported one.
package struct Motion {
  private let easing: Easing
  private let pace: MotionDuration
  private var origin: Double = 0
  private var initialSpeed: Double = 0
  private var start: Seconds = -.infinity
  private var duration: Seconds = 0
  package private(set) var target: Double = 0

  package init(easing: Easing, duration: MotionDuration) {
    self.easing = easing
    pace = duration
  }

  /// When it comes to rest.
  package var end: Seconds { start + duration }

  package mutating func jump(to value: Double) {
    origin = value
    target = value
    initialSpeed = 0
    start = -.infinity
    duration = 0
  }

  /// Starts from the value on screen at `time`.
  package mutating func move(to newTarget: Double, at time: Seconds) {
    guard newTarget != target else { return }
    guard easing != .none else { return jump(to: newTarget) }
    let current = value(at: time)
    let speed = speed(at: time)
    let distance = newTarget - current
    origin = current
    target = newTarget
    start = time
    initialSpeed = speed * distance > 0 ? speed : 0
    if case .seconds(let seconds) = pace { duration = seconds } else { duration = abs(distance) }
    // `smooth` is a cubic that leaves at the present speed and arrives at rest. It overshoots
    // if that speed is over three times the mean, so then it arrives sooner.
    if initialSpeed != 0 { duration = min(duration, 3 * distance / initialSpeed) }
  }

  package func value(at time: Seconds) -> Double {
    guard time < end else { return target }
    guard time > start else { return origin }
    let t = (time - start) / duration
    var value = origin
    if case .bezier(let x1, let y1, let x2, let y2) = easing {
      value += (target - origin) * Motion.bezier(y1, y2, at: Motion.solveBezier(x1, x2, for: t))
    } else {
      value +=
        (target - origin) * t * t * (3 - 2 * t) + initialSpeed * duration * t * (1 - t) * (1 - t)
    }
    // A curve may be made to overshoot, but the bar must not.
    return value.clamped(to: min(origin, target)...max(origin, target))
  }

  private func speed(at time: Seconds) -> Double {
    guard easing == .smooth, time < end, duration > 0 else { return 0 }
    let t = max(0, (time - start) / duration)
    return (target - origin) / duration * 6 * t * (1 - t) + initialSpeed * (1 - t) * (1 - 3 * t)
  }

  private static func bezier(_ first: Double, _ second: Double, at t: Double) -> Double {
    3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t
  }

  private static func solveBezier(_ first: Double, _ second: Double, for x: Double) -> Double {
    var low = 0.0
    var high = 1.0
    for _ in 0..<40 {
      let middle = (low + high) / 2
      if bezier(first, second, at: middle) < x { low = middle } else { high = middle }
    }
    return high
  }
}
