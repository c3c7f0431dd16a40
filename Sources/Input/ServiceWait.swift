import System

/// Tells when to try to connect to a service's socket again, with no wake-up while nothing happens
/// there.
///
/// A socket appears a moment before it accepts, and its owner may set its mode later still. So when
/// a socket appears, the first try comes at once. More follow after pauses of 0.02, 0.04, 0.08,
/// 0.16, 0.32, 0.64, 1 and 1 s, and then only a further change brings another try. A path that
/// cannot be watched goes on being tried every second.
package final class ServiceWait {
  private static let firstDelay: Seconds = 0.02
  /// The pause between two tries is the delay, but is never longer than this.
  private static let longestPause: Seconds = 1
  /// When the delay has doubled up to this, a watched socket is not tried again until it changes.
  private static let delayForGivingUp: Seconds = 3
  private static let pauseAfterHangUp: Seconds = 0.1

  /// The places at which the socket may appear.
  private let paths: [String]
  private var watches: [PathWatch] = []
  private var nextTry: Seconds = 0
  /// A time that doubles with each try, or 0 before the first try.
  private var delay: Seconds = 0

  package init(paths: [String]) { self.paths = paths }

  package func prepare(_ turn: inout Turn) {
    for watch in watches { watch.prepare(&turn) }
    turn.wake(at: nextTry)
  }

  /// Returns whether to try now. If so, this also plans the next try, in case this one fails.
  package func isDue(_ turn: Turn) -> Bool {
    let hasNews = takeNews(turn)
    guard hasNews || turn.now >= nextTry else { return false }
    let isWatched = renewWatches()
    delay = hasNews || delay == 0 ? ServiceWait.firstDelay : delay * 2
    let isWorthRetrying = delay < ServiceWait.delayForGivingUp && paths.contains(where: Path.exists)
    let pause = min(delay, ServiceWait.longestPause)
    nextTry = isWorthRetrying || !isWatched ? turn.now + pause : .infinity
    return true
  }

  /// Reads the events of every watch, and returns whether any had news.
  private func takeNews(_ turn: Turn) -> Bool {
    var hasNews = false
    for watch in watches {
      let hasOwnNews = watch.takeNews(turn)
      hasNews = hasNews || hasOwnNews
    }
    return hasNews
  }

  /// Renews every watch, and returns whether the socket's arrival is sure to be reported.
  private func renewWatches() -> Bool {
    if watches.isEmpty { watches = paths.map { PathWatch($0) } }
    var areAllWatched = !paths.isEmpty
    for watch in watches {
      let isWatched = watch.renew(followsWrites: false, isNewFile: false)
      areAllWatched = areAllWatched && isWatched
    }
    return areAllWatched
  }

  /// Stops watching, because a try has worked.
  package func connected() { watches = [] }

  package func tryAtOnce() { nextTry = 0 }

  /// Plans a try after a short pause. It does not come at once, because a service that hangs up on
  /// us might do so every time.
  package func disconnected(at now: Seconds) {
    nextTry = now + ServiceWait.pauseAfterHangUp
    delay = 0
  }
}
