import Model

/// Follows RAUC's installer through its D-Bus properties and its `Completed` signal.
package struct RAUCProgress {
  package private(set) var isUpdating = false
  private var hasFailed = false
  private var lastError = ""
  private var highest = 0.0

  package init() {}

  package mutating func operation(_ name: String, emit: (Event) -> Void) {
    guard name == "installing", !isUpdating else { return }
    self = RAUCProgress()
    isUpdating = true
    emit(.commandStarted)
  }

  /// An idle service keeps its last progress, so only that of an update under way counts.
  package mutating func progress(percent: Double, message: String, emit: (Event) -> Void) {
    guard isUpdating, percent >= 0, percent <= 100 else { return }
    hasFailed = hasFailed || RAUCProgress.tellsOfFailure(Cursor(Array(message.utf8)))
    guard !hasFailed else { return }
    highest = max(highest, percent / 100)
    emit(.progress(Position(highest), message.displayable()))
  }

  /// Each step that a failure ends counts as passed, up to "100% Installing failed."
  static func tellsOfFailure(_ message: Cursor) -> Bool { message.contains(" failed.") }

  package mutating func error(_ text: String) { lastError = text.displayable() }

  package mutating func completed(succeeded: Bool, emit: (Event) -> Void) {
    if !isUpdating { emit(.commandStarted) }
    isUpdating = false
    emit(succeeded ? .done() : .fail(lastError.isEmpty ? nil : lastError))
  }
}
