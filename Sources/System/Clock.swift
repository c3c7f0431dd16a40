import CSystem

/// A duration, or a time on the monotonic clock. Infinity is "never".
package typealias Seconds = Double

/// The clock of vblank timestamps, which all processes share. Setting the date does not move it.
package func monotonicTime() -> Seconds { time(on: CLOCK_MONOTONIC) }

func time(on clock: clockid_t) -> Seconds {
  var time = timespec()
  clock_gettime(clock, &time)
  return Seconds(time)
}

extension Seconds {
  init(_ time: timespec) { self = Seconds(time.tv_sec) + Seconds(time.tv_nsec) / 1e9 }
}

package func sleep(for duration: Seconds) { usleep(useconds_t(duration.clamped(to: 0...1) * 1e6)) }
