import Model

/// OSC 9;4, the escape with which a program gives its progress to a terminal.
struct TerminalProgress {
  private var hasFailed = false

  /// `command` is what stands between `ESC ]` and the terminator.
  mutating func read(_ command: [UInt8], emit: (Event) -> Void) {
    var fields = Cursor(command)
    guard fields.take("9;4;"), let state = fields.integer(), state >= 1, state <= 4 else { return }
    let value = fields.take(";") ? fields.integer() : nil
    guard fields.isAtEnd else { return }
    // Its error state lasts only until its next state.
    if hasFailed && state != 2 { emit(.commandStarted) }
    hasFailed = state == 2
    if state == 3 {
      emit(.busy())
    } else if let value {
      emit(.progress(Position(value / 100)))
    }
    if hasFailed { emit(.fail()) }
  }
}
