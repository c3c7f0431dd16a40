import Model
import Settings

extension ProgressState {
  /// The state before any input.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    title = settings.title.text.displayable()
    message = settings.message.text.displayable()
    if let span = options.span { apply(.enter(span)) }
  }
}
