import System

// A script can name its version only with `@title`, and so after its job has been resumed. If that version
// is not the earlier job's, these methods discard what has been restored.
extension Board {
  /// What is known of a resumed job until one of its rows is worked on.
  package struct Inheritance {
    let earlier: Edition
    let facts: [InfoRow]
    /// What the command and the titles have named since the job was resumed.
    var own: Edition
    /// The rows that have been planned since then.
    var planned: [String] = []

    package init(from earlier: Edition, facts: [InfoRow], to own: Edition) {
      self.earlier = earlier
      self.facts = facts
      self.own = own
    }
  }

  package enum Resumption {
    case settled
    case open(Inheritance)
    /// The job has started afresh, and its user has not been told yet.
    case discarded(cause: String)

    package static var otherVersion: String { "the record's last job has another version" }
  }

  mutating func noteTitle(_ title: String, at time: Seconds) {
    add(.title(title))
    guard case .open(var inheritance) = resumption else { return }
    inheritance.own = inheritance.own.joined(with: Edition(title: title))
    resumption = .open(inheritance)
    if inheritance.own.differs(from: inheritance.earlier) { discard(inheritance, at: time) }
  }

  mutating func notePlan(of id: String) {
    guard case .open(var inheritance) = resumption, !inheritance.planned.contains(id),
      inheritance.planned.count < Limits.tasks
    else { return }
    inheritance.planned.append(id)
    resumption = .open(inheritance)
  }

  /// After work on a row, or `@reset`, no title discards anything.
  mutating func settleResumption() {
    if case .open = resumption { resumption = .settled }
  }

  /// Starts a new job with only the plans and the facts that the script itself has sent.
  private mutating func discard(_ inheritance: Inheritance, at time: Seconds) {
    resumption = .discarded(cause: Resumption.otherVersion)
    let planned = inheritance.planned.compactMap(state.tasks.row)
    giveUpJob()
    jobPhase = .started
    add(.start)
    for fact in inheritance.facts where !recentFacts.contains(where: { $0.name == fact.name }) {
      state.apply(.info(name: fact.name, text: ""), at: time)
    }
    for fact in recentFacts { add(.info(fact)) }
    for (index, row) in planned.enumerated() {
      state.apply(.plan(id: row.id, weight: row.weight, name: row.text), at: time)
      noteMilestone(ofRow: index)
    }
  }
}
