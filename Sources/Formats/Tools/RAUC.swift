import Model

extension Tool {
  /// Reads what `rauc install` prints: its steps, and at the end its verdict.
  ///
  ///       0% Installing
  ///      40% Checking bundle done.
  ///     Installing `/tmp/update.raucb` succeeded
  static let rauc = Tool(name: .rauc, starts: .digit, resemblesScriptLine: true) { record, memory in
    let widthOfPercentage = 4
    // RAUC's steps look like a script's lines, so they count only after its exact first line.
    var firstLine = record.line
    let isFirstLine = firstLine.take("  0% Installing") && firstLine.isAtEnd
    guard memory.isCurrent || memory.isNamed || isFirstLine else { return nil }

    var line = record.line
    if line.take("LastError: ") { return .event(.fail(line.text)) }
    if line.take("Installing `") {
      if line.contains("` succeeded") { return .event(.done()) }
      if line.contains("` failed") { return .event(.fail()) }
      return nil
    }
    line.skipSpaces()
    guard let value = line.percentage(), line.index == widthOfPercentage else { return nil }
    guard line.take(" "), let text = line.text else { return nil }
    let startsInstall = value == 0 && text == "Installing"
    if startsInstall { memory.highest = 0 }
    if RAUCProgress.tellsOfFailure(line) { return .event(.message(text)) }
    return .phase(value, 0...1, text: text)
  }
}
