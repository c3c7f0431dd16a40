import Model
import Settings

extension ProgressState {
  /// Makes the state that the settings and the flags give before any input has come.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    title = settings.title.text.displayable()
    // With `--task`, the message and the span of the flags belong to that row.
    let isForTask = options.task != nil
    if !isForTask || options.message == nil { message = settings.message.text.displayable() }
    if !isForTask, let span = options.span { apply(.enter(span)) }
  }
}
