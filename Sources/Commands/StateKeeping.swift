import ProgressModel
import Settings
import System

extension ProgressState {
  /// The state before any input.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    (title, message) = (settings.title.text.displayable(), settings.message.text.displayable())
    if let span = options.span { apply(.enter(span)) }
  }

  /// Applies an event, and says so if it has to be left out.
  mutating func applyOrWarn(_ event: Event) {
    if let objection = objection(to: event) { warnOnce(objection) }
    apply(event)
  }
}
