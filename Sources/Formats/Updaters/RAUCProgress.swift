import Model

/// Follows RAUC's installer through its D-Bus properties and its `Completed` signal.
package struct RAUCProgress {
  /// The value of the `Operation` property while an update is under way.
  private static var installingOperation: String { "installing" }

  package private(set) var isUpdating = false
  /// Whether a step of this update has failed, after which the bar stays where it is.
  private var hasFailed = false
  private var lastError = ""
  /// The highest share of this update so far, from 0 to 1.
  private var highest = 0.0

  package init() {}

  /// Takes a new value of the `Operation` property.
  package mutating func operation(_ name: String, emit: (Event) -> Void) {
    guard name == RAUCProgress.installingOperation, !isUpdating else { return }
    self = RAUCProgress()
    isUpdating = true
    emit(.commandStarted)
  }

  /// Takes a new value of the `Progress` property. An idle service keeps its last progress, so the
  /// value counts only while an update is under way.
  package mutating func progress(percent: Double, message: String, emit: (Event) -> Void) {
    guard isUpdating, percent >= 0, percent <= 100 else { return }
    hasFailed = hasFailed || Cursor.over(Array(message.utf8)) { RAUCProgress.tellsOfFailure($0) }
    guard !hasFailed else { return }
    highest = max(highest, percent / 100)
    emit(.progress(Position(highest), message.displayable()))
  }

  /// Takes a new value of the `LastError` property.
  package mutating func error(_ text: String) {
    lastError = text.displayable()
  }

  /// Takes the `Completed` signal.
  package mutating func completed(succeeded: Bool, emit: (Event) -> Void) {
    if !isUpdating { emit(.commandStarted) }
    isUpdating = false
    if succeeded {
      emit(.done())
    } else {
      emit(.fail(lastError.isEmpty ? nil : lastError))
    }
  }

  /// Whether a progress message says that its step has failed.
  ///
  /// The percentage beside such a message must not be shown. RAUC counts each step that a failure
  /// ends as passed, up to "100% Installing failed."
  static func tellsOfFailure(_ message: Cursor) -> Bool {
    message.contains(" failed.")
  }
}
