import CSystem
import System

/// Finds out whether each signal was sent to us alone or to our whole process group.
///
/// A signal first counts as ours alone, and as the group's if the `SignalWitness` reports it too.
/// For example, `timeout` sends SIGTERM to us and then to the group:
///
///     time    what happens
///     0 ms    We read SIGTERM. It is undecided, and marked `onlyUs`.
///     1 ms    The witness reports SIGTERM, so the mark becomes `wholeGroup`.
///     20 ms   The grace is over, and the witness is asked whether it has more to report.
///     21 ms   The witness answers, and `handle` returns the signal.
///
/// After a `kill` of our process alone, the report at 1 ms is missing. The signal is then returned
/// as `onlyUs`, and the caller passes it on to the command. A report also counts if it comes up to
/// 50 ms before we read our own signal.
final class SignalRouter {
  enum Addressee {
    case onlyUs
    case wholeGroup
  }

  /// A signal that we got, with what is known so far of whom it was sent to.
  struct Arrival {
    let signal: Int32
    let time: Seconds
    var addressee: Addressee
  }

  /// A signal that the witness reported before we had read our own copy.
  private struct EarlyReport {
    let signal: Int32
    let time: Seconds
  }

  /// The question to the witness that is open, if any.
  private enum Inquiry {
    case none
    /// The witness has been asked about the first `count` of the undecided signals.
    case asked(count: Int, until: Seconds)
  }

  /// How long after a signal the witness is asked. `timeout` and service managers signal us first
  /// and the other processes just after, so the witness cannot be asked at once. Each signal waits
  /// equally long, because the kernel would merge a series that was passed on all at once.
  private static let grace: Seconds = 0.02
  /// How long the witness gets to answer.
  private static let patience: Seconds = 0.5
  /// The witness can report a signal this long before we read our own copy.
  private static let longestLead: Seconds = 0.05

  private let watched: [Int32]
  private var witness: SignalWitness?
  private var inquiry = Inquiry.none
  /// The signals that have not been returned yet, with the oldest first.
  private var undecided: [Arrival] = []
  private var earlyReports: [EarlyReport] = []

  /// Starts a witness. If there can be none, as on a system without /bin/sh, a signal in doubt
  /// counts as ours alone.
  init(watching signals: [Int32]) {
    watched = signals
    witness = try? SignalWitness(watching: signals)
  }

  /// Ends the witness, which frees its place in the process table.
  func dismissWitness() {
    witness?.dismiss()
    witness = nil
  }

  /// Takes in a signal that we got. `handle` returns it when its addressee is known.
  func add(_ signal: Int32, isKnownToReachGroup: Bool, at now: Seconds) {
    var addressee: Addressee = isKnownToReachGroup ? .wholeGroup : .onlyUs
    earlyReports.removeAll { $0.time < now - SignalRouter.longestLead }
    if let index = earlyReports.firstIndex(where: { $0.signal == signal }) {
      earlyReports.remove(at: index)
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
    var hasAnswered = false
    if turn.isReady(witness?.link) { hasAnswered = hearWitness(at: turn.now) }
    guard let witness else { return takeDecided(count: undecided.count) }
    if case .asked(let count, let until) = inquiry {
      return hasAnswered || turn.now >= until ? takeDecided(count: count) : []
    }
    let due = undecided.count { turn.now >= $0.time + SignalRouter.grace }
    if due > 0 {
      witness.ask()
      inquiry = .asked(count: due, until: turn.now + SignalRouter.patience)
    }
    return []
  }

  /// Takes in what the witness has said, and returns whether it has said all that it knows.
  private func hearWitness(at now: Seconds) -> Bool {
    guard let witness else { return false }
    let last = witness.checkForEnd()
    var statements = witness.readStatements()
    if let last { statements.append(last) }
    for case .received(let signal) in statements { noteSentToGroup(signal, at: now) }
    if witness.isGone {
      // A witness that a signal has killed is replaced, but one that exited by itself is not.
      self.witness = last == .nothingMore ? nil : try? SignalWitness(watching: watched)
    }
    return statements.contains(.nothingMore)
  }

  /// Marks the undecided signals of this number as the group's, or keeps the report if there is
  /// none to mark.
  private func noteSentToGroup(_ signal: Int32, at now: Seconds) {
    let matches = undecided.indices.filter {
      undecided[$0].signal == signal && undecided[$0].addressee == .onlyUs
    }
    for index in matches { undecided[index].addressee = .wholeGroup }
    guard matches.isEmpty else { return }
    earlyReports.removeAll { $0.signal == signal }
    earlyReports.append(EarlyReport(signal: signal, time: now))
  }

  /// Closes the inquiry, and removes and returns the oldest `count` signals.
  private func takeDecided(count: Int) -> [Arrival] {
    let decided = Array(undecided.prefix(count))
    undecided.removeFirst(count)
    inquiry = .none
    return decided
  }
}
