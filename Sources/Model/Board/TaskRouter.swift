/// Remembers which row one producer is talking about, and addresses its events to that row.
///
///     the producer says   the router gives
///     @task a             begin a
///     40%                 40% in row a
///     @title Update       the title, which is always the whole's
///     @fail               a failure of row a
///     50%                 nothing, until `@task a` says that the row is run again
package struct TaskRouter: Equatable {
  /// A mistaken `@task` selects this, so that its lines reach no other row. No ID has a colon.
  package static let refusedID = ":"

  /// The selected row, or nil for the whole.
  package var current: String?
  /// Whether this producer has failed the selected row.
  package var hasFailedRow = false
  /// The row that `--task` names, which gets a command's start and outcome whatever it prints.
  private let home: String?
  private let isRun: Bool
  /// The text of a command's own `@fail`, which counts only if the command does fail.
  private var statedCause: String?
  /// The text of a command's own `@done`, which is not shown before the command's data is stored.
  private var statedResult: String?

  init(_ identity: Identity) {
    home = identity.row
    current = home
    isRun = identity.role == .run
  }

  /// Returns the event to apply in place of `event`, or nil if there is none.
  mutating func route(_ event: Event) -> Event? {
    switch event {
    case .work(let change, let text): return route(change, text)
    case .selectTask(let id, let name):
      current = id.isEmpty ? nil : id
      hasFailedRow = false
      return id.isEmpty || id == TaskRouter.refusedID ? nil : .begin(id: id, name: name)
    case .reset, .notice:
      returnHome()
      return event
    case .row, .plan, .begin, .label, .info, .log, .mark, .visibility: return event
    }
  }

  mutating func returnHome() {
    current = home
    hasFailedRow = false
  }

  private mutating func route(_ change: Change, _ text: String?) -> Event? {
    let isOwnWorkOfRun = isRun && (current == nil || current == home)
    if text != nil && change != .waiting { statedResult = nil }
    switch change {
    case .commandStarted:
      hasFailedRow = false
      return address(change, text, to: home)
    case .commandSucceeded: return address(change, text ?? statedResult, to: home)
    case .commandFailed: return address(change, text ?? statedCause, to: home)
    // Only its exit decides the outcome of a command, so of these two only the text is kept.
    case .done where isOwnWorkOfRun:
      statedCause = nil
      statedResult = text
      return nil
    case .fail where isOwnWorkOfRun:
      statedCause = text
      return text == nil ? nil : address(.message, text, to: current)
    // A tool's last value may come after the failure, and must not undo it.
    case .progress, .amount, .stored, .enter, .busy, .done: guard !hasFailedRow else { return nil }
    case .fail: hasFailedRow = current != nil
    case .skip: hasFailedRow = false
    case .message, .waiting: break
    }
    return address(change, text, to: current)
  }

  private func address(_ change: Change, _ text: String?, to row: String?) -> Event? {
    guard let row else { return .work(change, text) }
    guard row != TaskRouter.refusedID else { return change == .fail ? .work(change, text) : nil }
    return .row(id: row, change, text)
  }
}
