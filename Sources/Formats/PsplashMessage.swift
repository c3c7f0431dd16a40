import Model
import System

/// Gathers the lines of psplash's `MSG`, which go on until a NUL or the next command.
struct PsplashMessage {
  /// The lines so far with a line feed after each, or nil if no message is open.
  private var lines: [UInt8]?

  /// Starts a message with the text of a `MSG` line.
  mutating func open(with firstLine: String) {
    lines = Array(firstLine.utf8) + [ControlByte.lineFeed]
  }

  mutating func close() { lines = nil }

  /// Adds a line, and returns the whole message. Returns nil if no message is open.
  mutating func append(_ line: Cursor) -> Event? {
    guard var lines else { return nil }
    if lines.count < Limits.textBytes { lines += Array(line.rest) + [ControlByte.lineFeed] }
    self.lines = lines
    return .message(String(displayableLines: lines[...], limit: Limits.textBytes).trimmed)
  }
}
