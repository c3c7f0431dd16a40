import System

// A script names its version only after its job has been resumed, with `@title`. These methods take the
// earlier job back if that version is another one.
extension Board {
  package enum Resumption {
    case settled
    /// No row has been worked on since the job was resumed. `own` is what the command has named.
    case open(earlier: Edition, own: Edition, inheritedFacts: [InfoRow])
    /// The job has started afresh, and its user has not been told yet.
    case withdrawn
  }

  /// The first title that names a version decides.
  mutating func checkResumption(against title: String, at time: Seconds) {
    guard case .open(let earlier, let own, let inheritedFacts) = resumption else { return }
    let named = Edition(title: title)
    guard !named.marks.isEmpty else { return }
    resumption = .settled
    guard earlier.differs(from: own.joined(with: named)) else { return }
    resumption = .withdrawn

    // A row from the record has no time until the script plans it.
    let planned = state.tasks.rows.filter { $0.heardAt > 0 }
    giveUpJob()
    jobPhase = .started
    add(.start)
    for fact in inheritedFacts where !recentFacts.contains(where: { $0.name == fact.name }) {
      state.apply(.info(name: fact.name, text: ""), at: time)
    }
    for fact in recentFacts { add(.info(fact)) }
    for (index, row) in planned.enumerated() {
      state.apply(.plan(id: row.id, weight: row.weight, name: row.text), at: time)
      noteMilestone(ofRow: index)
    }
  }

  /// Work on a row, or `@reset`, makes it too late to take the earlier job back.
  mutating func settleResumption() {
    if case .open = resumption { resumption = .settled }
  }
}
