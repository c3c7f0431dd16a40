import Display
import System

/// When one screen may start a frame, and when that frame will be seen.
struct Pacer {
  /// Without a vblank, nothing else would hold the rate down.
  private static let timerInterval: Seconds = 1.0 / 60
  /// Nobody who is leaving should have to wait longer than this for a frame.
  private static let slowInterval: Seconds = 0.25

  private let cappedInterval: Seconds
  /// The next frame starts no sooner.
  private(set) var earliest = -Seconds.infinity
  /// When the last frame was to be seen, while the picture keeps moving.
  private var expected: Seconds?

  init(frameRate: Double?) { cappedInterval = frameRate.map { 1 / $0 } ?? 0 }

  /// Starts a frame. Returns when it will be seen, and how many frames were missed before it.
  mutating func begin(at now: Seconds, refresh: Refresh) -> (seen: Seconds, missed: Int) {
    var seen = now
    var interval = max(refresh.interval, cappedInterval)
    if let vblank = refresh.lastVblank {
      seen = vblank + (((now - vblank) / refresh.interval).rounded(.down) + 1) * refresh.interval
      // A cap becomes a whole number of refreshes; 59.94 a second count as 60.
      interval = (interval / refresh.interval - 0.02).rounded(.up) * refresh.interval
      earliest = seen + interval - refresh.interval
    } else {
      interval = max(interval, Pacer.timerInterval)
      // Counted from when it was due, so that late wake-ups do not add up.
      earliest = (now - earliest < interval / 2 ? earliest : now) + interval
    }
    let missed = expected.map { ((seen - $0) / interval - 0.5).clamped(to: 0...1e6) } ?? 0
    expected = seen
    return (seen, Int(missed))
  }

  var isSlow: Bool { cappedInterval > Pacer.slowInterval }

  /// Lets one frame start at once.
  mutating func skipWait() { earliest = -.infinity }

  /// The picture has stopped, so the gap before the next frame is no miss.
  mutating func rest() { expected = nil }
}
