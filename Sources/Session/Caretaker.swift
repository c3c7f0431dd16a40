import Client
import Formats
import Input
import Model
import SessionMachine
import System
import Wire

/// Keeps a run's record while the listener that had taken it on is gone.
///
/// Each client that finds no listener does a successor's work for a moment: it reads the saved state and
/// the letters, writes the record, and saves the state again. It has no FIFO, socket or display, so a
/// real successor can come at any time.
package final class Caretaker {
  private let session: Session
  private var keeper: JobKeeper
  private let now = monotonicTime()

  private init() {
    session = Session(
      SessionPlan(.listener), initial: ProgressState(logLength: Limits.logLines))
    keeper = JobKeeper(
      JobFiles(JobPaths(), of: .ordinary, interruption: "", group: nil), for: session)
  }

  /// What a catch-up has found.
  package struct Report {
    package let screen: Screen
    let warnings: [String]
    /// Whether the listener was told to go, so that no successor is expected.
    let isAbandoned: Bool
  }

  /// Returns nil unless a listener of our own user has left a run's files at `address`. `isDismissed`
  /// means that a `@quit` or a `@release` has come for that listener.
  @discardableResult
  package static func catchUp(at address: ListenerAddress, isDismissed: Bool = false) -> Report? {
    guard let place = VacantPlace(address) else { return nil }
    let caretaker = Caretaker()
    let listener = try? Listener(
      at: place, makeDecoder: { Decoder(isFIFO: $0, refuse: $1) },
      deliver: { caretaker.session.receive($0, at: caretaker.now) })
    guard let listener else { return nil }
    return withExtendedLifetime(place) {
      caretaker.catchUp(with: listener, isDismissed: isDismissed)
    }
  }

  private func catchUp(with listener: Listener, isDismissed: Bool) -> Report {
    session.adopt(listener.restore(onto: session.board))
    if isDismissed { session.board.isAbandoned = true }
    keeper.joinPredecessor(of: session)
    // The second round finds out which writers of the first one's letters have gone.
    for _ in 0..<2 {
      listener.catchUp()
      keeper.store(of: session, at: now, savingTo: listener)
    }
    if session.board.isAbandoned && !session.board.hasGuestWithRecord { listener.removeState() }
    let warnings = session.advance(to: now).compactMap { action -> String? in
      if case .warnOnce(let text) = action { text } else { nil }
    }
    return Report(
      screen: Screen(session.board), warnings: warnings, isAbandoned: session.board.isAbandoned)
  }
}
