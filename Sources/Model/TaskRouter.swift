/// Remembers which task one stream is talking about, and addresses the stream's events to that row.
///
///     the stream says     the router gives
///     @task a             inTask(a, begin)
///     40%                 inTask(a, 40%)
///     @title Update       title "Update", which is always the whole's
///     @fail               inTask(a, fail)
///     50%                 nothing, until `@task a` says that the row is run again
package struct TaskRouter {
  /// The task that `--task` names, which gets a command's start and outcome whatever it prints.
  private let home: String?
  private var current: String?
  private var hasFailed = false

  package init(home: String? = nil) {
    self.home = home
    current = home
  }

  /// Returns the event to apply in place of `event`, or nil if there is none.
  package mutating func route(_ event: Event) -> Event? {
    switch event {
    case .selectTask(let id, let text):
      current = id.isEmpty ? nil : id
      hasFailed = false
      return current.map { .inTask(id: $0, .begin(text)) }
    case .reset:
      current = home
      hasFailed = false
      return event
    case .commandStarted, .commandSucceeded, .commandFailed:
      if event == .commandStarted { hasFailed = false }
      return home.map { .inTask(id: $0, event) } ?? event
    case .progress, .amount, .enter, .busy, .done, .caption:
      // A tool's last value may come after the failure, and must not undo it.
      guard !hasFailed else { return nil }
    case .fail: hasFailed = current != nil
    case .message, .skip: break
    default: return event
    }
    return current.map { .inTask(id: $0, event) } ?? event
  }
}
