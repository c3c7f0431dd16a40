import Model

// Formats that many programs share.
extension Tool {
  /// `name:  19%|█▉        | 576k/3.00M [00:00<00:02, 1.27MB/s]`, or `540kB [00:00, 1.20MB/s]`
  /// where there is no total.
  static let tqdm = Tool(name: "tqdm", needs: "[:", takesEarly: true, resemblesScriptLine: true) {
    record, _ in
    func skipTimes(_ line: inout Cursor) -> Bool { line.take(" [") && line.skipClock() }
    let value = record.line.firstPercentage { line in
      (line.take("|") ? line.skip(past: "| ") : line.take(" ")) && line.next.isDigit
        && line.skipWord()
        && skipTimes(&line) && line.take("<")
    }
    if let value { return .value(value) }
    var line = record.line
    while record.isRedrawn && !line.isAtEnd {
      var word = line
      if let count = word.size(), case let isBytes = !word.take("it"), skipTimes(&word),
        word.take(", ")
      {
        return isBytes ? .bytes(count) : .event(.busy())
      }
      line.skipWord()
      line.skipSpaces()
    }
    return nil
  }

  /// The last percentage on any line. Too many lines have one for `auto` to use this.
  static let percent = Tool(name: "percent", needs: "%") { record, _ in
    var last: Double?
    var line = record.line
    while !line.isAtEnd {
      line.skip { !$0.isDigit }
      let isNegative = line.peek(-1) == UInt8(ascii: "-") && line.peek(-2) <= 32
      if let value = line.percentage() {
        if !isNegative { last = value }
      } else if line.decimal() == nil {
        line.skip { $0.isDigit }
      }
    }
    return last.map { .value($0) }
  }

  /// zenity's `pulsate:` line. Its other lines are in vitrine's own table too.
  static let zenityPulse = Tool(name: "zenity", needs: ":", starts: "p") { record, _ in
    var line = record.line
    guard line.take("pulsate:") else { return nil }
    return line.contains("false") ? .chatter : .event(.busy())
  }

  /// Unlike the table, zenity takes any line that starts with a digit for a percentage.
  static let zenity = Tool(name: "zenity") { record, _ in
    var line = record.line
    if line.take("#") { return .event(.message(line.text ?? "")) }
    return line.decimal().map { .value($0 / 100) }
  }
}
