/// A warning is cut off after this many Unicode scalars.
private let longestWarning = 1000
/// `warnOnce` remembers this many different warnings.
private let rememberedWarningCount = 32

nonisolated(unsafe) private var recentWarnings: [String] = []
/// Whether this process has given any warning.
nonisolated(unsafe) package private(set) var hasWarned = false

/// Writes one line to stderr, after the program's name.
///
/// A warning for which stderr has no room is dropped, because waiting could stall the job.
package func warn(_ message: String) {
  hasWarned = true
  // A message may quote a producer's text, which must not reach a terminal as an escape sequence.
  var line = "vitrine: "
  for scalar in message.unicodeScalars.prefix(longestWarning) {
    line.unicodeScalars.append(isControlCharacter(scalar) ? "?" : scalar)
  }
  writeToStandardError(line, waitingAtMost: 0)
}

/// Whether `scalar` is one of the C0 controls, DEL, or one of the C1 controls.
private func isControlCharacter(_ scalar: Unicode.Scalar) -> Bool {
  let space: UInt32 = 0x20
  let delete: UInt32 = 0x7F
  let lastC1Control: UInt32 = 0x9F
  return scalar.value < space || (delete...lastC1Control).contains(scalar.value)
}

/// Warns unless the same warning was given recently. This suits a fault that every retry meets.
package func warnOnce(_ message: String) {
  guard !recentWarnings.contains(message) else { return }
  recentWarnings = recentWarnings.suffix(rememberedWarningCount - 1) + [message]
  warn(message)
}

/// Writes a line to stderr, or drops the line if stderr has no room for it within `patience`.
package func writeToStandardError(_ line: String, waitingAtMost patience: Seconds) {
  guard File.standardError.wait(for: .writing, atMost: patience) else { return }
  // Under `stty tostop`, a write from the background would stop the whole process group, including
  // the job. The kernel lets the write through while SIGTTOU is blocked.
  Signals.whileBlocked {
    _ = try? File.standardError.write(briefly: Array((line + "\n").utf8)[...])
  }
}

/// Writes a command's result to stdout.
package func output(_ text: String) throws(Failure) {
  try attempt("write the output", File.standardOutput.write(all: Array(text.utf8)))
}
