import System

// These rules decide which updates reach a row of the checklist. A run with `--task` concludes only
// its row, so the rules for the whole do not apply to it.
extension JobBoard {
  /// When a row's status or value last changed, and when it last failed.
  struct RowHistory {
    let id: String
    var changedAt: Seconds = 0
    var failedAt = -Seconds.infinity
  }

  /// Applies an event to a row. Returns a warning if there is no room for the row.
  mutating func apply(_ event: Event, toTask id: String, from index: Int?, at time: Seconds)
    -> String?
  {
    let run = index.flatMap { jobs[$0].task }
    if let index, jobs[index].identity.role == .run {
      noteRun(event, ofTask: id, by: index, at: time)
    }
    guard time >= facts.resetAt else { return nil }
    let place = rowHistories.firstIndex { $0.id == id } ?? rowHistories.count
    var history = place < rowHistories.count ? rowHistories[place] : RowHistory(id: id)

    switch event {
    case .plan, .begin: break
    case .fail, .commandFailed:
      // A failure counts even if another run of the same row has spoken since.
      let isOvertaken = time < history.changedAt && run == nil
      guard !isOvertaken else { return nil }
      history.failedAt = max(history.failedAt, time)
    case .commandSucceeded where jobs.contains(where: { $0.task?.id == id }): return nil
    default:
      // A run that was under way when its row failed is not the retry that would clear the failure.
      let ranBesideFailure = run.map { $0.id == id && $0.since < history.failedAt } ?? false
      let isKeptOut = ranBesideFailure && state.tasks.row(id)?.status == .failed
      guard time >= history.changedAt, !isKeptOut else { return nil }
    }
    if let objection = state.apply(.inTask(id: id, event)) {
      if event.isFailure { _ = apply(Update(event, at: time), from: nil) }
      return objection
    }
    if !event.onlyNamesTask { history.changedAt = max(history.changedAt, time) }
    if place == rowHistories.count { rowHistories.append(history) }
    rowHistories[place] = history
    return nil
  }

  private mutating func noteRun(_ event: Event, ofTask id: String, by index: Int, at time: Seconds)
  {
    switch event {
    case .commandStarted: jobs[index].task = (id, time)
    case .commandSucceeded, .commandFailed: jobs[index].task = nil
    default: break
    }
  }

  /// Returns the rows that a `@reset` at `time` leaves, because they were heard of after it.
  mutating func forgetRows(upTo time: Seconds) -> Checklist {
    rowHistories.removeAll { $0.changedAt <= time }
    var kept = state.tasks
    kept.rows.removeAll { row in !rowHistories.contains { $0.id == row.id } }
    return kept
  }
}

extension Event {
  fileprivate var onlyNamesTask: Bool {
    switch self {
    case .plan, .begin: true
    default: false
    }
  }
}
