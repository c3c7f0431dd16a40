// A list that is too long for its room is folded. Failed and active rows stay longest, then the
// next rows that wait, and then the last ones that have finished. For example, on five lines:
//
//     rows                                   lines
//     six done, one running, five waiting    6 steps done, the running one, two waiting, 3 more steps
//     one failed, ten done, one running      8 steps done, the failed one, two done, the running one
extension Checklist {
  package enum Line: Equatable {
    case row(TaskRow)
    /// This many rows that are done have been left out.
    case finished(Int)
    /// This many other rows have been left out.
    case more(Int)
  }

  /// This list with only the rows that a screen can come to show.
  package var thinned: Checklist {
    guard rows.count > Limits.shownTasks else { return self }
    let order = indicesByImportance
    return keeping(
      order.prefix(Limits.shownTasks)
        + order.dropFirst(Limits.shownTasks).filter { marks[$0].status == .failed })
  }

  /// How many rows have been left out of this list, or are in it.
  package var wholeCount: Int { rows.count + hiddenFinished + hiddenOthers }

  /// The number of pages on which a list of `limit` lines shows all its failed rows in turn.
  package func pageCount(ofLines limit: Int) -> Int {
    let failed = marks.count { $0.status == .failed }
    let room = roomForFailedRows(onLines: limit)
    return max(1, (failed + room - 1) / room)
  }

  /// One line is for the fold, and one for a row that is at work.
  private func roomForFailedRows(onLines limit: Int) -> Int {
    let urgentCount = marks.count { $0.status.isActive || $0.status == .failed }
    return max(1, urgentCount <= limit ? limit : limit - (hasActiveRow ? 2 : 1))
  }

  /// Returns the list on at most `limit` lines. `page` may go on counting past the last.
  package func lines(atMost limit: Int, page: Int = 0) -> [Line] {
    guard limit > 0, !isEmpty else { return [] }
    var order = indicesByImportance
    let urgentCount = max(1, rows.count { $0.isActive || $0.status == .failed })
    for count in stride(from: min(limit, rows.count), through: urgentCount, by: -1) {
      let kept = unfoldingSingles(order.prefix(count))
      let folds = folds(around: kept)
      let foldCount = (folds.finished > 0 ? 1 : 0) + (folds.others > 0 ? 1 : 0)
      guard kept.count + foldCount <= limit else { continue }
      return (folds.finished > 0 ? [.finished(folds.finished)] : []) + lines(of: kept)
        + (folds.others > 0 ? [.more(folds.others)] : [])
    }
    // The urgent rows leave room for one fold at most.
    let hasFold = limit > 1 && urgentCount != limit
    let failed = order.filter { marks[$0].status == .failed }
    let room = roomForFailedRows(onLines: limit)
    let start = max(0, min(page % pageCount(ofLines: limit) * room, failed.count - room))
    order = failed.dropFirst(start).prefix(room) + order.filter { marks[$0].status != .failed }
    let kept = order.prefix(hasFold ? limit - 1 : limit)
    return lines(of: kept) + (hasFold ? [.more(wholeCount - kept.count)] : [])
  }

  /// The number of lines that the list has if nothing more is folded.
  package var mostLines: Int {
    rows.count + (hiddenFinished > 0 ? 1 : 0) + (hiddenOthers > 0 ? 1 : 0)
  }

  private func lines(of indices: ArraySlice<Int>) -> [Line] {
    indices.sorted().map { .row(rows[$0]) }
  }

  /// Counts the rows that are left out if only those at `indices` are kept.
  private func folds(around indices: ArraySlice<Int>) -> (finished: Int, others: Int) {
    let finished = marks.count { $0.status == .done } - indices.count { marks[$0].status == .done }
    return (hiddenFinished + finished, hiddenOthers + rows.count - indices.count - finished)
  }

  /// Adds a row that would be alone in its fold, because the fold would take a line too.
  private func unfoldingSingles(_ kept: ArraySlice<Int>) -> ArraySlice<Int> {
    let left = rows.indices.filter { !kept.contains($0) }
    let folds = [
      left.filter { marks[$0].status == .done }, left.filter { marks[$0].status != .done },
    ]
    return kept + folds.filter { $0.count == 1 }.flatMap { $0 }
  }

  private func keeping(_ indices: ArraySlice<Int>) -> Checklist {
    var kept = Checklist()
    for index in indices.sorted() { kept.put(rows[index]) }
    let folds = folds(around: indices)
    kept.hiddenFinished = folds.finished
    kept.hiddenOthers = folds.others
    return kept
  }

  private var indicesByImportance: [Int] {
    var failed: [Int] = []
    var active: [Int] = []
    var waiting: [Int] = []
    var finished: [Int] = []
    for index in rows.indices {
      switch marks[index].status {
      case .failed: failed.append(index)
      case .busy, .running: active.append(index)
      case .waiting: waiting.append(index)
      case .done, .skipped: finished.append(index)
      }
    }
    let waitingShownFirst = 2
    let urgent = Checklist.inTurns(failed, active)
    let later = Checklist.inTurns(finished.reversed(), Array(waiting.dropFirst(waitingShownFirst)))
    return urgent + waiting.prefix(waitingShownFirst) + later
  }

  /// Takes one item from each list in turn, so that neither can crowd the other out.
  private static func inTurns(_ first: [Int], _ second: [Int]) -> [Int] {
    var merged: [Int] = []
    for place in 0..<max(first.count, second.count) {
      if place < first.count { merged.append(first[place]) }
      if place < second.count { merged.append(second[place]) }
    }
    return merged
  }
}
