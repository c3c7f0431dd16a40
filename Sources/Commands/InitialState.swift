import Model
import Settings

extension ProgressState {
  /// Makes the state that the settings and the flags give before any input has come.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    title = settings.title.text.displayable()
    message = settings.message.text.displayable()
    if let span = options.span { apply(.enter(span)) }
  }
}
