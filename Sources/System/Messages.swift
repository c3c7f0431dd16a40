/// Writes one line to stderr. A warning that would have to wait is dropped: waiting could stall
/// the job.
package func warn(_ message: String) {
  // A message may quote a producer's text, which must not reach a terminal as an escape.
  var line = "vitrine: "
  for scalar in message.unicodeScalars.prefix(1000) {
    let isControl = scalar.value < 0x20 || (0x7F..<0xA0).contains(scalar.value)
    line.unicodeScalars.append(isControl ? "?" : scalar)
  }
  writeToStandardError(line, waitingAtMost: 0)
}

/// Writes a line that is dropped if stderr has no room for it in time.
package func writeToStandardError(_ line: String, waitingAtMost patience: Seconds) {
  guard File.standardError.wait(for: .writing, atMost: patience) else { return }
  // Under `stty tostop`, a write from the background would stop the whole process group, job and
  // all. The kernel lets it through while SIGTTOU is blocked.
  Signals.whileBlocked {
    _ = try? File.standardError.write(briefly: Array((line + "\n").utf8)[...])
  }
}

nonisolated(unsafe) private var recentWarnings: [String] = []

/// For a condition that is met again on every retry.
package func warnOnce(_ message: String) {
  guard !recentWarnings.contains(message) else { return }
  recentWarnings = recentWarnings.suffix(31) + [message]
  warn(message)
}

/// Writes a command's result to stdout.
package func output(_ text: String) throws(Failure) {
  try attempt("write the output", File.standardOutput.write(all: Array(text.utf8)))
}
