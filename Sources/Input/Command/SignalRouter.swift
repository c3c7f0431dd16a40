import CSystem
import System

/// Finds out whether each signal was sent to us alone or to our whole process group.
final class SignalRouter {
  enum Addressee {
    case onlyUs
    case wholeGroup
  }

  struct Arrival {
    let signal: Int32
    let time: Seconds
    var addressee: Addressee
  }

  private enum Inquiry {
    case none
    /// The witness has been asked about the first `count` of the undecided signals.
    case asked(count: Int, until: Seconds)
  }

  /// `timeout` and service managers signal us first and the rest just after, so the witness is
  /// not asked at once. Each signal waits equally long, or the kernel would merge a series.
  private static let grace: Seconds = 0.02
  private static let patience: Seconds = 0.5
  /// The witness can tell of a signal this long before we read our own.
  private static let lead: Seconds = 0.05

  private let watched: [Int32]
  private var witness: SignalWitness?
  private var inquiry = Inquiry.none
  private var undecided: [Arrival] = []
  private var toldEarly: [(signal: Int32, time: Seconds)] = []

  /// Without a witness, as where there is no /bin/sh, a signal in doubt counts as ours alone.
  init(watching signals: [Int32]) {
    watched = signals
    witness = try? SignalWitness(watching: signals)
  }

  /// Frees its place in the process table.
  func dismissWitness() {
    witness?.dismiss()
    witness = nil
  }

  func add(_ signal: Int32, isKnownToBeGroups: Bool, at now: Seconds) {
    var addressee: Addressee = isKnownToBeGroups ? .wholeGroup : .onlyUs
    toldEarly.removeAll { $0.time < now - SignalRouter.lead }
    if let index = toldEarly.firstIndex(where: { $0.signal == signal }) {
      toldEarly.remove(at: index)
      addressee = .wholeGroup
    }
    undecided.append(Arrival(signal: signal, time: now, addressee: addressee))
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(witness?.link)
    if case .asked(_, let until) = inquiry {
      turn.wake(at: until)
    } else if let first = undecided.first {
      turn.wake(at: witness == nil ? 0 : first.time + SignalRouter.grace)
    }
  }

  /// Returns the signals whose addressee is now known, in the order in which they came.
  func handle(_ turn: Turn) -> [Arrival] {
    let hasAnswered = turn.isReady(witness?.link) && hearWitness(at: turn.now)
    guard let witness else { return decide(count: undecided.count) }
    if case .asked(let count, let until) = inquiry {
      return hasAnswered || turn.now >= until ? decide(count: count) : []
    }
    let due = undecided.count { turn.now >= $0.time + SignalRouter.grace }
    if due > 0 {
      witness.ask()
      inquiry = .asked(count: due, until: turn.now + SignalRouter.patience)
    }
    return []
  }

  /// Returns whether it has said all that it knows.
  private func hearWitness(at now: Seconds) -> Bool {
    guard let witness else { return false }
    let last = witness.lastStatement()
    let statements = witness.statements() + [last].compactMap { $0 }
    for case .received(let signal) in statements { noteSentToGroup(signal, at: now) }
    if witness.isGone {
      self.witness = last == .nothingMore ? nil : try? SignalWitness(watching: watched)
    }
    return statements.contains(.nothingMore)
  }

  private func noteSentToGroup(_ signal: Int32, at now: Seconds) {
    let matches = undecided.indices.filter {
      undecided[$0].signal == signal && undecided[$0].addressee == .onlyUs
    }
    for index in matches { undecided[index].addressee = .wholeGroup }
    guard matches.isEmpty else { return }
    toldEarly.removeAll { $0.signal == signal }
    toldEarly.append((signal, now))
  }

  private func decide(count: Int) -> [Arrival] {
    defer { undecided.removeFirst(count) }
    inquiry = .none
    return Array(undecided.prefix(count))
  }
}
