import CSystem

/// A duration, or a time on the monotonic clock. Infinity means "never".
package typealias Seconds = Double

/// The current time on the monotonic clock.
///
/// All processes share this clock, and the kernel stamps vblanks with it. Setting the date does not
/// move it.
package func monotonicTime() -> Seconds { time(on: CLOCK_MONOTONIC) }

/// The date and the time of day in UTC, such as `2026-03-01T12:00:00Z`.
package func timeOfDay() -> String {
  var now = time(nil)
  var fields = tm()
  gmtime_r(&now, &fields)
  let marks = ["-", "-", "T", ":", ":", "Z"]
  let numbers = [
    fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday, fields.tm_hour, fields.tm_min,
    fields.tm_sec,
  ]
  return zip(numbers, marks).map { ($0 < 10 ? "0" : "") + String($0) + $1 }.joined()
}

/// The current reading of one of the kernel's clocks.
func time(on clock: clockid_t) -> Seconds {
  var reading = timespec()
  clock_gettime(clock, &reading)
  return Seconds(reading)
}

extension Seconds {
  init(_ time: timespec) {
    let nanosecondsPerSecond = 1e9
    self = Seconds(time.tv_sec) + Seconds(time.tv_nsec) / nanosecondsPerSecond
  }
}

/// Repeats `isOver` with short pauses until it is true, and returns whether that came in time.
package func keepTrying(within patience: Seconds, _ isOver: () -> Bool) -> Bool {
  let deadline = monotonicTime() + patience
  while !isOver() {
    guard monotonicTime() < deadline else { return false }
    sleep(for: 0.002)
  }
  return true
}

/// Pauses this process for `duration`, but for one second at most.
package func sleep(for duration: Seconds) {
  let microseconds = duration.clamped(to: 0...1) * 1e6
  usleep(useconds_t(microseconds))
}
