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
    if line.take("#") { return .event(.message(line.text?.withEscapedBreaks ?? "")) }
    return line.decimal().map { .value($0 / 100) }
  }
}
