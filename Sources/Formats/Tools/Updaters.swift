import Model

// Updaters, as they print to a terminal or a pipe.
extension Tool {
  /// ` 40% Checking bundle done.`, and at the end its verdict.
  static let rauc = Tool(name: "rauc", starts: "0", resemblesScriptLine: true) { record, memory in
    var line = record.line
    guard memory.isCurrent || memory.isNamed || (line.take("  0% Installing") && line.isAtEnd)
    else { return nil }
    line = record.line
    if line.take("LastError: ") { return .event(.fail(line.text)) }
    if line.take("Installing `") {
      return line.contains("` succeeded")
        ? .event(.done()) : line.contains("` failed") ? .event(.fail()) : nil
    }
    line.skipSpaces()
    guard let value = line.percentage(), line.index == 4, line.take(" "), let text = line.text
    else { return nil }
    if value == 0 && text == "Installing" { memory.highest = 0 }
    return RAUCProgress.tellsOfFailure(line)
      ? .event(.message(text)) : .phase(value, 0...1, text: text)
  }

  /// The C++ client redraws `42%`, once for each payload. The Go client redraws `....  -  50 %`
  /// on a terminal; on a pipe it prints a scale, a ruler, and then 70 dots.
  static let mender = Tool(
    name: "mender", starts: "0I", takesEarly: true, resemblesScriptLine: true
  ) { record, memory in
    var line = record.line
    if record.isRedrawn {
      let isGo = line.skip(anyOf: ". ") > 0 && line.take("- ")
      if isGo { line.skipSpaces() }
      if isGo || line.index == 0, let value = line.percentage() {
        return isGo || memory.isAnnounced || memory.isNamed
          ? .phase(value, 0...1) : .leadingValue(value)
      }
    }
    line = record.line
    guard record.ending != .none, line.next.isOne(of: "I0|") else { return nil }
    if line.starts(with: "Installing artifact") || line.starts(with: "Installing Artifact") {
      memory = ToolMemory(isAnnounced: true)
    } else if line.take("0%"), line.skipSpaces(), line.take("50%"), line.skipSpaces(),
      line.take("100%")
    {
      memory = ToolMemory(isAnnounced: true)
      return .chatter
    } else if memory.isAnnounced, line.skip(anyOf: "|-") >= 20, line.isAtEnd {
      return .tally(mark: UInt8(ascii: "."), count: 70, 0...1)
    }
    return nil
  }
}
