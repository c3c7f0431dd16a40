import Display
import System

/// Decides when one screen may start a frame, and predicts when that frame will be seen.
struct Pacer {
  /// The shortest interval on a screen without a vblank, where nothing else holds the rate down.
  private static let timerInterval: Seconds = 1.0 / 60
  /// A program that is about to end should not have to wait longer than this for a frame.
  private static let slowInterval: Seconds = 0.25
  /// An interval may exceed a whole number of refreshes by this part of one, and still count as
  /// that number. Thus 59.94 frames a second count as 60.
  private static let roundingTolerance = 0.02
  /// One gap counts as at most this many missed frames, so that the count fits an `Int`.
  private static let mostMissed = 1e6

  /// The interval that the settings' cap on the frame rate asks for, or 0 if there is no cap.
  private let cappedInterval: Seconds
  /// The earliest time at which the next frame may start.
  private(set) var earliestStart = -Seconds.infinity
  /// When the last frame was to be seen, or nil if the picture has come to rest since.
  private var lastSeen: Seconds?

  /// `frameRate` is the most frames a second, or nil for as many as the screen shows.
  init(frameRate: Double?) { cappedInterval = frameRate.map { 1 / $0 } ?? 0 }

  /// Starts a frame. Returns when the frame will be seen, and how many were missed before it.
  ///
  /// Suppose that the rate is capped at 20 frames a second, which is one in 50 ms, and that the
  /// screen refreshes every 20 ms and had a vblank at 1.000.
  ///
  /// - A frame that starts at 1.025 is seen at the next vblank, which is at 1.040.
  /// - The cap is rounded up to three refreshes, or 60 ms. The next frame should thus be seen at
  ///   1.100, and may start one refresh sooner, at 1.080.
  /// - If that frame starts only at 1.145, it is seen at 1.160. The gap of 120 ms is two intervals,
  ///   so one frame was missed.
  ///
  /// On a screen without a vblank, a frame counts as seen when it starts. If a frame was due at
  /// 1.000 and starts at 1.004, the next is due at 1.050. If it starts half an interval late or
  /// more, say at 1.030, the count begins anew and the next is due at 1.080.
  mutating func begin(at now: Seconds, refresh: Refresh) -> (seen: Seconds, missed: Int) {
    let wantedInterval = max(refresh.interval, cappedInterval)
    let seen: Seconds
    let interval: Seconds
    if let vblank = refresh.lastVblank {
      // Many drivers send a flip's event as the blanking begins, but date it to the blanking's end.
      let sinceVblank = max(0, now - vblank)
      let refreshesSinceVblank = (sinceVblank / refresh.interval).rounded(.down)
      seen = vblank + (refreshesSinceVblank + 1) * refresh.interval
      let wantedRefreshes = wantedInterval / refresh.interval
      interval = (wantedRefreshes - Pacer.roundingTolerance).rounded(.up) * refresh.interval
      earliestStart = seen + interval - refresh.interval
    } else {
      seen = now
      interval = max(wantedInterval, Pacer.timerInterval)
      // The interval is counted from when this frame was due, so that late wake-ups do not add up.
      let isNearlyOnTime = now - earliestStart < interval / 2
      earliestStart = (isNearlyOnTime ? earliestStart : now) + interval
    }
    let missed = missedFrames(before: seen, interval: interval)
    lastSeen = seen
    return (seen, missed)
  }

  private func missedFrames(before seen: Seconds, interval: Seconds) -> Int {
    guard let lastSeen else { return 0 }
    let intervals = (seen - lastSeen) / interval
    // A gap of one interval misses nothing. This rounds the rest to the nearest whole number.
    return Int((intervals - 0.5).clamped(to: 0...Pacer.mostMissed))
  }

  /// Whether the frame rate is capped so low that waiting for a frame would hold up an exit.
  var isSlow: Bool { cappedInterval > Pacer.slowInterval }

  /// Lets one frame start at once.
  mutating func skipWait() { earliestStart = -.infinity }

  /// Notes that the picture has stopped, so that the gap before the next frame counts as no miss.
  mutating func rest() { lastSeen = nil }
}
