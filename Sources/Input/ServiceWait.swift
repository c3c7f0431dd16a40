import System

/// Tells when to try a service's socket again, with no wake-up while nothing happens there.
package final class ServiceWait {
  private let paths: [String]
  private var watches: [PathWatch] = []
  private var nextTry: Seconds = 0
  private var delay: Seconds = 0

  package init(paths: [String]) { self.paths = paths }

  package func prepare(_ turn: inout Turn) {
    for watch in watches { watch.prepare(&turn) }
    turn.wake(at: nextTry)
  }

  /// Whether to try now.
  package func isDue(_ turn: Turn) -> Bool {
    let hasNews = watches.filter { $0.hasNews(turn) }.count > 0
    guard hasNews || turn.now >= nextTry else { return false }
    if watches.isEmpty { watches = paths.map { PathWatch($0) } }
    let isWatched =
      !paths.isEmpty && watches.filter { !$0.renew(followsWrites: false, isNewFile: false) }.isEmpty
    // A socket appears a moment before it accepts, and its owner may set its mode later still.
    delay = hasNews || delay == 0 ? 0.02 : delay * 2
    let isWorthRetrying = delay < 3 && paths.contains(where: Path.exists)
    nextTry = isWorthRetrying || !isWatched ? turn.now + min(delay, 1) : .infinity
    return true
  }

  package func connected() { watches = [] }

  package func tryAtOnce() { nextTry = 0 }

  /// Not at once: a service that hangs up on us might do so every time.
  package func disconnected(at now: Seconds) {
    nextTry = now + 0.1
    delay = 0
  }
}
