import System

/// The rows that `@plan` and `@task` have added, in the order in which they first came.
package struct Checklist: Equatable, Sendable {
  /// The little of a row that the whole is worked out from. Rows are large, so going through these
  /// is far cheaper than going through the rows.
  struct Mark: Equatable {
    let status: TaskRow.Status
    let weight: Double
    let value: Double?
  }

  package private(set) var rows: [TaskRow] = []
  /// How many rows `thinned` has left out that are done, and how many others.
  package var hiddenFinished = 0
  package var hiddenOthers = 0
  private(set) var marks: [Mark] = []
  private var places = SortedTable<String, Int>()
  private var failedCount = 0
  private var activeCount = 0

  package init() {}

  package var isEmpty: Bool { rows.isEmpty }
  package var hasActiveRow: Bool { activeCount > 0 }
  package var hasFailedRow: Bool { failedCount > 0 }
  package var hasUnfinishedRow: Bool { marks.contains { !$0.status.isFinished } }

  /// The weighted mean of the rows, or nil if none has a value. If no row has any weight, all count
  /// the same.
  @_optimize(speed)
  var value: Double? {
    guard marks.contains(where: { $0.value != nil }) else { return nil }
    let totalWeight = marks.reduce(0) { $0 + $1.weight }
    guard totalWeight > 0 else {
      return marks.reduce(0) { $0 + ($1.value ?? 0) } / Double(marks.count)
    }
    return (marks.reduce(0) { $0 + $1.weight * ($1.value ?? 0) } / totalWeight).asShare
  }

  /// This list as if each row at work had only just begun. It still tells which of them have a value.
  package var withoutProgress: Checklist {
    var list = self
    for index in rows.indices where marks[index].status.isActive {
      list.rows[index].heardAt = 0
      list.rows[index].work = Work()
      list.rows[index].work.value = marks[index].value.map { _ in 0 }
      list.updateMark(at: index)
    }
    return list
  }

  var firstFailedRow: TaskRow? { marks.firstIndex { $0.status == .failed }.map { rows[$0] } }

  package func index(of id: String) -> Int? { places[id] }
  package func row(_ id: String) -> TaskRow? { places[id].map { rows[$0] } }

  /// Puts a row in the place of the one with its ID, or else at the end if there is room.
  package mutating func put(_ row: TaskRow) {
    guard let index = findOrAdd(row.id) else { return }
    rows[index] = row
    updateMark(at: index)
  }

  mutating func give(row index: Int, to owner: TaskRow.Owner) { rows[index].owner = owner }

  /// Changes one row, which is added if it is new. Returns its status, or nil if there is no room.
  mutating func changeRow(_ id: String, at time: Seconds, _ change: (inout TaskRow) -> Void)
    -> TaskRow.Status?
  {
    guard let index = findOrAdd(id) else { return nil }
    let wasInherited = rows[index].isInherited
    change(&rows[index])
    // Work on an inherited row is a new attempt, even if it is only a `@done`.
    let isRedone = wasInherited && !rows[index].isInherited
    rows[index].noteChange(from: isRedone ? .waiting : marks[index].status, at: time)
    updateMark(at: index)
    return marks[index].status
  }

  private mutating func findOrAdd(_ id: String) -> Int? {
    if let index = places[id] { return index }
    guard rows.count < Limits.tasks else { return nil }
    places[id] = rows.count
    rows.append(TaskRow(id: id))
    marks.append(Mark(status: .waiting, weight: 1, value: nil))
    return rows.count - 1
  }

  @_optimize(speed)
  private mutating func updateMark(at index: Int) {
    count(marks[index].status, as: -1)
    marks[index] = Mark(
      status: rows[index].status, weight: rows[index].weight, value: rows[index].value)
    count(marks[index].status, as: 1)
  }

  private mutating func count(_ status: TaskRow.Status, as amount: Int) {
    if status == .failed { failedCount += amount }
    if status.isActive { activeCount += amount }
  }
}
