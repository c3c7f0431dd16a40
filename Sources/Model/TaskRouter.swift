/// Remembers which task one stream is talking about, and addresses the stream's events to that row.
///
///     the stream says     the router gives
///     @task a             inTask(a, begin)
///     40%                 inTask(a, 40%)
///     @title Update       title "Update", which is always the whole's
///     @fail               inTask(a, fail)
///     50%                 nothing, until `@task a` says that the row is run again
package struct TaskRouter {
  private enum Fate {
    case open
    case finished
    case failed
  }

  /// A mistaken `@task` selects this, so that its lines reach no other row. No ID has a colon.
  package static let refusedID = ":"

  /// The task that `--task` names, which gets a command's start and outcome whatever it prints.
  private let home: String?
  private var current: String?
  /// What this stream has last said of the current row.
  private var fate = Fate.open

  package init(home: String? = nil) {
    self.home = home
    current = home
  }

  /// The row that a script has selected and not concluded. If the script fails, it fails there.
  package var rowInHand: String? {
    current != home && current != TaskRouter.refusedID && fate == .open ? current : nil
  }

  /// Returns the event to apply in place of `event`, or nil if there is none.
  package mutating func route(_ event: Event) -> Event? {
    switch event {
    case .selectTask(let id, let text):
      current = id.isEmpty ? nil : id
      fate = .open
      return current == nil ? nil : addressed(.begin(text))
    case .reset:
      current = home
      fate = .open
      return event
    case .commandStarted, .commandSucceeded, .commandFailed:
      if event == .commandStarted { fate = .open }
      return home.map { .inTask(id: $0, event) } ?? event
    case .progress, .amount, .enter, .busy, .done, .caption:
      // A tool's last value may come after the failure, and must not undo it.
      guard fate != .failed else { return nil }
      note(event)
    case .fail, .skip: note(event)
    case .message: break
    case .inTask(let id, let inner):
      // `send` addresses its commands itself, and leaves its values to the listener's router.
      if id == current { note(inner) }
      return event
    default: return event
    }
    return addressed(event)
  }

  private mutating func note(_ event: Event) {
    guard current != nil else { return }
    switch event {
    case .fail: fate = .failed
    case .done, .skip: fate = .finished
    case .progress, .amount, .enter, .busy: fate = .open
    default: break
    }
  }

  private func addressed(_ event: Event) -> Event? {
    guard let current else { return event }
    guard current != TaskRouter.refusedID else { return event.isFailure ? event : nil }
    return .inTask(id: current, event)
  }
}
