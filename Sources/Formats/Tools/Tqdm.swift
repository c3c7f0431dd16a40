import Model
import System

extension Tool {
  /// Reads the meter of Python's tqdm. The second form is for an unknown total.
  ///
  ///     name:  19%|█▉        | 576k/3.00M [00:00<00:02, 1.27MB/s]
  ///     540kB [00:00, 1.20MB/s]
  static let tqdm = Tool(name: .tqdm, needs: "[:", takesEarly: true, resemblesScriptLine: true) {
    record, _ in
    let value = record.line.firstPercentage { line in
      // The bar may be turned off, and then one space stands before the counts.
      let reachesCounts = line.take("|") ? line.skip(past: "| ") : line.take(" ")
      guard reachesCounts, line.next.isDigit, line.skipWord() else { return false }
      return line.skipElapsedTime() && line.take("<")
    }
    if let value { return .value(value) }

    guard record.isRedrawn else { return nil }
    var line = record.line
    while !line.isAtEnd {
      var word = line
      if let count = word.size() {
        let countsIterations = word.take("it")
        if word.skipElapsedTime(), word.take(", ") {
          return countsIterations ? .event(.busy()) : .bytes(count)
        }
      }
      line.skipWord()
      line.skipSpaces()
    }
    return nil
  }
}

extension Cursor {
  /// Skips tqdm's ` [00:07`. The cursor may have moved even if the result is false.
  fileprivate mutating func skipElapsedTime() -> Bool {
    take(" [") && skipClock()
  }
}
