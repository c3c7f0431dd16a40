import CSystem

// Ways to keep fewer pages in memory. Each figure is the sum of Pss_Anon over a listener and its
// renderer at 1280x800, measured with and without that one call. The sum is about 600 kB in all.

/// How far below the current frame the stack may hold pages that are no longer used.
private let deadStackBytes = 128 * 1024

/// Gives the unused pages of the heap and of the stack back to the kernel.
package func returnFreeMemory() {
  // This saves 330 kB once a screen with a logo is hidden, and 50 kB after a background is scaled.
  malloc_trim(0)
  // This saves 35 kB, since laying text out needs a far deeper stack than drawing a frame does.
  shim_drop_dead_stack(deadStackBytes)
}

/// Says when to give free memory back. That and taking it again cost time, so it waits for a pause.
package struct Tidying {
  private static let pause: Seconds = 0.3
  /// Work that never pauses is tidied up after this long.
  private static let longestWait: Seconds = 5

  package private(set) var deadline = Seconds.infinity
  private var latest = Seconds.infinity
  private var work: Int64 = -1

  package init() {}

  /// Returns whether the time has come. `work` is a count that changes whenever memory has been used.
  /// A pause counts from `heardAt`, the last input, and does not end before `busyUntil`.
  package mutating func isDue(
    after work: Int64, heardAt: Seconds, busyUntil: Seconds = 0, at now: Seconds
  ) -> Bool {
    if work != self.work {
      self.work = work
      latest = min(latest, now + Tidying.longestWait)
      deadline = min(latest, max(busyUntil, heardAt + Tidying.pause))
    }
    guard now >= deadline else { return false }
    deadline = .infinity
    latest = .infinity
    return true
  }
}

/// Has the kernel read only those pages of this program that are used, and not all that lie around them.
package func readOnlyUsedPages() { shim_read_only_used_pages() }

extension [UInt8] {
  /// Creates a buffer to read into. It is not filled with zeroes, so its pages cost nothing until
  /// they are used. This saves 60 kB.
  package init(roomFor count: Int) {
    self.init(unsafeUninitializedCapacity: count) { buffer, initializedCount in
      // The heap may hand out pages that were in use before.
      shim_drop_pages_within(buffer.baseAddress, count)
      initializedCount = count
    }
  }
}
