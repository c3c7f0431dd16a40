import Model

/// Reads OSC 9;4, the escape with which a program reports its progress to a terminal. For example,
/// `ESC ] 9;4;1;30 BEL` means the normal state at 30%.
struct TerminalProgress {
  /// The escape's third field. State 0, which removes a terminal's progress, is ignored.
  private enum State: UInt8 {
    case normal = 1
    case error = 2
    case indeterminate = 3
    case paused = 4
  }

  private var hasFailed = false

  /// Reads the text between `ESC ]` and the terminator, and ignores it if it is another OSC.
  mutating func read(_ oscText: [UInt8], emit: (Event) -> Void) {
    Cursor.over(oscText) { read(fields: &$0, emit: emit) }
  }

  private mutating func read(fields: inout Cursor, emit: (Event) -> Void) {
    guard fields.take("9;4;"), let number = fields.integer() else { return }
    guard let rawState = UInt8(exactly: number), let state = State(rawValue: rawState) else {
      return
    }
    let percent = fields.take(";") ? fields.integer() : nil
    guard fields.isAtEnd else { return }

    // The error state lasts only until the next state, so the failure must then be cleared.
    if hasFailed && state != .error { emit(.commandStarted) }
    hasFailed = state == .error
    if state == .indeterminate {
      emit(.busy())
    } else if let percent {
      emit(.progress(Position(percent / 100)))
    }
    if hasFailed { emit(.fail()) }
  }
}
