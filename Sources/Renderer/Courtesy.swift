import System

/// Makes an animated logo wait after each of its frames, so that it takes only a small share of a core.
package struct Courtesy {
  /// The logo's share while another process waits for a core, and while none does.
  private static let shareBesideWork = 0.03
  private static let shareAlone = 0.09
  /// Work that has been seen once is taken to go on for this long.
  private static let memory: Seconds = 0.3

  private var isWantedUntil = -Seconds.infinity

  package init() {}

  package mutating func noteWork(at now: Seconds) { isWantedUntil = now + Courtesy.memory }

  /// Returns when the next frame may start, after one that began at `start` and took `cost` of a core.
  ///
  /// Decoding a frame in order to keep it happens only once, and may take a core that nobody wants.
  package func nextFrame(after start: Seconds, cost: Seconds, isPreparing: Bool) -> Seconds {
    if start < isWantedUntil { return start + cost / Courtesy.shareBesideWork }
    return isPreparing ? start : start + cost / Courtesy.shareAlone
  }
}
