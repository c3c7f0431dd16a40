import CSystem
import System

/// Picks out the signals that were sent to us and not to our whole process group.
final class SignalRouter {
  private enum Inquiry {
    case none
    case waiting(until: Seconds)
    /// The witness has been asked about the first `count` of the undecided signals.
    case asked(count: Int, until: Seconds)
  }

  /// `timeout` and service managers signal us first and the rest just after, so the witness is
  /// not asked at once.
  private static let grace: Seconds = 0.02
  private static let patience: Seconds = 0.5
  /// The witness can tell of a signal this long before we read our own.
  private static let lead: Seconds = 0.05

  private let watched: [Int32]
  private var witness: SignalWitness?
  private var inquiry = Inquiry.none
  /// A 0 stands where one has turned out to be the group's.
  private var undecided: [Int32] = []
  private var toldEarly: [(signal: Int32, time: Seconds)] = []

  /// Without a witness, as where there is no /bin/sh, a signal in doubt counts as ours alone.
  init(watching signals: [Int32]) {
    watched = signals
    witness = signals.isEmpty ? nil : try? SignalWitness(watching: signals)
  }

  /// Frees its place in the process table.
  func dismissWitness() {
    witness?.dismiss()
    witness = nil
  }

  func add(_ signal: Int32, isKnownToBeGroups: Bool, at now: Seconds) {
    if isKnownToBeGroups && witness == nil { return }
    toldEarly.removeAll { $0.time < now - SignalRouter.lead }
    if let index = toldEarly.firstIndex(where: { $0.signal == signal }) {
      toldEarly.remove(at: index)
    } else {
      undecided.append(signal)
    }
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(witness?.link)
    switch inquiry {
    case .none: if !undecided.isEmpty { turn.wake(at: 0) }
    case .waiting(let until), .asked(_, let until): turn.wake(at: until)
    }
  }

  /// Returns those that are now known to have been sent to us alone.
  func handle(_ turn: Turn) -> [Int32] {
    var hasAnswered = false
    if let witness, turn.isReady(witness.link) {
      let last = witness.lastStatement()
      for statement in witness.statements() + [last].compactMap({ $0 }) {
        switch statement {
        case .received(let signal): strike(signal, at: turn.now)
        case .nothingMore: hasAnswered = true
        }
      }
      if witness.isGone {
        self.witness = last == .nothingMore ? nil : try? SignalWitness(watching: watched)
      }
    }
    guard let witness else { return decide(count: undecided.count) }
    switch inquiry {
    case .none where !undecided.isEmpty: inquiry = .waiting(until: turn.now + SignalRouter.grace)
    case .waiting(let until) where turn.now >= until:
      witness.ask()
      inquiry = .asked(count: undecided.count, until: turn.now + SignalRouter.patience)
    case .asked(let count, let until) where hasAnswered || turn.now >= until:
      return decide(count: count)
    default: break
    }
    return []
  }

  private func strike(_ signal: Int32, at now: Seconds) {
    guard undecided.contains(signal) else {
      toldEarly.removeAll { $0.signal == signal }
      return toldEarly.append((signal, now))
    }
    undecided = undecided.map { $0 == signal ? 0 : $0 }
  }

  private func decide(count: Int) -> [Int32] {
    defer { undecided.removeFirst(count) }
    inquiry = .none
    return undecided.prefix(count).filter { $0 != 0 }
  }
}
