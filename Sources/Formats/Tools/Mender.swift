extension Tool {
  /// Reads what Mender's two clients print while they install.
  ///
  /// The C++ client redraws `42%`, and starts again for each payload. The Go client redraws
  /// `....  -  50 %` on a terminal. On a pipe, it prints a scale, a ruler, and then 70 dots:
  ///
  ///     0%             50%             100%
  ///     |---------------|---------------|
  ///     ..........
  static let mender = Tool(
    name: .mender, starts: .digitOr("I"), takesEarly: true, resemblesScriptLine: true
  ) { record, memory in
    if record.isRedrawn, let reading = Mender.readRedrawn(record.line, memory: memory) {
      return reading
    }
    guard record.ending != .unfinished else { return nil }
    return Mender.readHeading(record.line, memory: &memory)
  }
}

/// The steps of `Tool.mender`.
private enum Mender {
  private static let narrowestRuler = 20
  private static let dotsInFullRow = 70

  /// Reads the redrawn percentage of either client.
  static func readRedrawn(_ line: Cursor, memory: ToolMemory) -> Reading? {
    var line = line
    let isGoClient = line.skip(anyOf: ". ") > 0 && line.take("- ")
    if isGoClient { line.skipSpaces() }
    guard isGoClient || line.index == 0, let value = line.percentage() else { return nil }
    // This is the start of tqdm's bar.
    guard !line.starts(with: "|") else { return nil }
    // Any program may redraw a bare `42%`, and a script may be about to add a message to it.
    let isKnownToBeMender = isGoClient || memory.isAnnounced || memory.isNamed
    return isKnownToBeMender ? .phase(value, 0...1) : .leadingValue(value)
  }

  /// Reads the lines that come before the progress: the announcement, the scale and the ruler.
  static func readHeading(_ line: Cursor, memory: inout ToolMemory) -> Reading? {
    var line = line
    guard line.next.isOne(of: "I0|") else { return nil }
    if line.starts(with: "Installing artifact") || line.starts(with: "Installing Artifact") {
      memory = ToolMemory(isAnnounced: true)
      return nil
    }
    if takeScale(from: &line) {
      memory = ToolMemory(isAnnounced: true)
      return .chatter
    }
    guard memory.isAnnounced, line.skip(anyOf: "|-") >= narrowestRuler, line.isAtEnd else {
      return nil
    }
    // Each line of the log starts with `time=`.
    return .tally(
      Tally(
        mark: UInt8(ascii: "."), total: dotsInFullRow, part: 0...1,
        startOfLogLine: UInt8(ascii: "t")))
  }

  /// Takes `0%  50%  100%`. The cursor may have moved even if the result is false.
  private static func takeScale(from line: inout Cursor) -> Bool {
    guard line.take("0%"), line.skipSpaces() else { return false }
    guard line.take("50%"), line.skipSpaces() else { return false }
    return line.take("100%")
  }
}
