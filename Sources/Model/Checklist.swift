import System

/// The rows that `@plan` and `@task` have added, in the order in which they first came.
package struct Checklist: Equatable, Sendable {
  package var rows: [TaskRow] = []
  /// How many rows `thinned` has left out that are done or skipped, and how many others.
  package var hiddenFinished = 0
  package var hiddenOthers = 0

  package init() {}

  package var isEmpty: Bool { rows.isEmpty }
  package var hasActiveRow: Bool { rows.contains { $0.isActive } }

  /// The weighted mean of the rows. If no row has any weight, all count the same.
  var overall: Double {
    let totalWeight = rows.reduce(0) { $0 + $1.weight }
    guard totalWeight > 0 else { return rows.reduce(0) { $0 + $1.share } / Double(rows.count) }
    return (rows.reduce(0) { $0 + $1.weight * $1.share } / totalWeight).asShare
  }

  package func row(_ id: String) -> TaskRow? { index(of: id).map { rows[$0] } }

  private func index(of id: String) -> Int? { rows.firstIndex { $0.id == id } }

  /// Applies an event to one row, which is added if it is new. Returns a warning if there is no
  /// room.
  mutating func apply(_ event: Event, to id: String) -> String? {
    let index = index(of: id) ?? rows.count
    guard index < Limits.tasks else {
      return "no room for the task '\(id)': there are \(Limits.tasks) rows already"
    }
    if index == rows.count { rows.append(TaskRow(id: id)) }
    rows[index].apply(event)
    return nil
  }
}

// A state with a checklist has three views. Events are applied to the state as it is. `resolved` is
// what it adds up to, and `forScreen` is the part of that which is drawn.
extension ProgressState {
  /// This state with its value and its status worked out from the checklist, if it has one.
  package var resolved: ProgressState {
    guard !tasks.isEmpty else { return self }
    var state = self
    let hasFailed = status == .failed || tasks.rows.contains { $0.status == .failed }
    let hasValue = tasks.rows.contains { $0.value != nil }
    if hasFailed {
      state.status = .failed
    } else if status != .done {
      state.status = hasValue ? .running : .busy
    }
    state.overall = state.status == .done ? 1 : tasks.overall
    state.value = hasValue || state.status == .done ? state.overall : nil
    state.span = nil
    state.bytes = nil
    return state
  }

  /// The resolved state with only the rows that a screen can come to show. While any row goes on, a
  /// failed row stays a mark in the list. After that, it is the failure of the whole.
  package var forScreen: ProgressState {
    guard !tasks.isEmpty else { return self }
    var state = resolved
    state.tasks = tasks.thinned(to: Limits.shownTasks)
    guard state.status == .failed else { return state }
    if status != .failed && tasks.hasActiveRow {
      state.status = .running
    } else if let work = tasks.rows.first(where: { $0.status == .failed })?.work {
      // What the script says of the whole comes before what a row says of itself.
      if !messageFollowsFailure {
        state.message = work.message
        state.messageFollowsFailure = work.messageFollowsFailure
      }
      state.cause = cause ?? work.cause
      if exitStatus == nil {
        state.exitStatus = work.exitStatus
        state.failureLines = work.failureLines
      }
    }
    return state
  }
}
