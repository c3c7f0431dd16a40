import Model
import System

extension Tool {
  /// Reads pv's bar, which bounces as `[ <=> ]` if the size is unknown.
  ///
  ///      280KiB 0:00:01 [ 610KiB/s] [==>    ]  9% ETA 0:00:10
  static let pvBar = Tool(name: .pv, needs: "[]") { record, _ in
    var line = record.line
    while line.skip(past: "[") {
      let isBouncing = line.skipBouncingBar()
      if !isBouncing {
        guard line.skip(anyOf: "=> ") > 0, line.take("]") else { continue }
      }
      line.skipSpaces()
      let bytes = record.line.sizeBeforeClock()
      if isBouncing {
        // wget has the same bouncing bar, but prints a size after it.
        if line.next.isDigit { return nil }
        return bytes.map { .bytes($0) } ?? .event(.busy())
      }
      // pv counts on past 100% if it was given too small a size, so `percentage` will not do.
      if let percent = line.integer(), line.take("%") { return .value(percent / 100, bytes: bytes) }
    }
    return nil
  }

  /// Reads `pv -n -t`, which prints the time and then the number that `pv -n` prints alone. The
  /// number alone is read only if pv is known to be the producer.
  ///
  ///     0.4565 28
  static let pvTimed = Tool(name: .pv, starts: .digit) { record, memory in
    let decimalPlacesOfTime = 4
    var line = record.line
    guard let first = line.integer() else { return nil }
    if record.ends(at: line) { return memory.isNamed ? .number(first) : nil }
    guard line.take(".") || line.take(",") else { return nil }
    guard line.skip(while: { $0.isDigit }) == decimalPlacesOfTime else { return nil }
    guard line.take(" "), let number = line.integer(), record.ends(at: line) else { return nil }
    return .number(number)
  }
}

extension Cursor {
  /// Skips the rest of `[  <=>   ]` after its opening bracket, and returns whether it was there.
  mutating func skipBouncingBar() -> Bool {
    var ahead = self
    ahead.skipSpaces()
    guard ahead.take("<=>") else { return false }
    ahead.skipSpaces()
    guard ahead.take("]") else { return false }
    self = ahead
    return true
  }
}
