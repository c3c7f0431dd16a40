import Model
import Settings

extension ProgressState {
  /// Makes the state that the settings and the flags give before any input has come.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    labels[.title] = settings.title.text.displayable()
    // With `--task`, the message and the span of the flags belong to that row.
    let isForTask = options.input.task != nil
    if !isForTask || options.look.message == nil {
      whole.message = settings.message.text.displayable()
    }
    if !isForTask, let span = options.input.span { apply(.enter(span), at: 0) }
  }
}

extension Options {
  /// What the flags say that a first state does not hold. A listener has its own first state, so it
  /// must be told all of it.
  func flagsAsEvents(forListener: Bool) -> [Event] {
    guard forListener || input.task != nil else { return [] }
    let events: [Event?] = [
      input.task.map { .selectTask(id: $0) }, look.title.map { .title($0.displayable()) },
      input.span.map { .enter($0) }, look.message.map { .message($0.displayable()) },
    ]
    return events.compactMap { $0 }
  }
}
