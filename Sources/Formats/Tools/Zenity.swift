import Model
import System

extension Tool {
  /// Reads zenity's `pulsate:` line. `--format auto` needs no more of zenity, because its other
  /// lines are also in `LineTable`.
  static let zenityPulse = Tool(name: .zenity, needs: ":", starts: .oneOf("p")) { record, _ in
    var line = record.line
    guard line.take("pulsate:") else { return nil }
    return line.contains("false") ? .chatter : .event(.busy())
  }

  /// Reads zenity's values and messages. Unlike `LineTable`, zenity takes every line that starts
  /// with a digit for a percentage.
  static let zenity = Tool(name: .zenity) { record, _ in
    var line = record.line
    if line.take("#") { return .event(.message(line.textWithEscapedBreaks)) }
    return line.decimal().map { .value($0 / 100) }
  }
}

extension Cursor {
  /// The rest of the line, in which a backslash and an n are a line break, and two backslashes are
  /// one.
  fileprivate var textWithEscapedBreaks: String {
    var line = self
    var bytes: [UInt8] = []
    while !line.isAtEnd {
      if line.take("\\n") {
        bytes.append(ControlByte.lineFeed)
      } else {
        if line.starts(with: "\\\\") { line.advance() }
        bytes.append(line.next)
        line.advance()
      }
    }
    return String(displayableLines: bytes[...], limit: Limits.textBytes).trimmed
  }
}
