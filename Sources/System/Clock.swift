import CSystem

/// A duration, or a time on the monotonic clock. Infinity is "never".
package typealias Seconds = Double

/// The clock of vblank timestamps. Setting the date does not move it.
package func monotonicTime() -> Seconds {
  var time = timespec()
  clock_gettime(CLOCK_MONOTONIC, &time)
  return Seconds(time.tv_sec) + Seconds(time.tv_nsec) / 1e9
}

package func sleep(for duration: Seconds) { shim_wait(nil, 0, duration) }
