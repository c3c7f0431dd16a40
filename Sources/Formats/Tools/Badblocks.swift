extension Tool {
  /// Reads `badblocks -s`. Each pass has a line of its own, whose figures are erased with
  /// backspaces and at last replaced by a word for "done".
  static var badblocks: [Tool] {
    [
      // Testing with pattern 0xaa:  12.50% done, 0:01 elapsed. (0/0/0 errors)
      Tool(
        .badblocks, "<any>: <percent>% <word> <clock> <any>(<number>/<number>/<number> ",
        means: .custom(Badblocks.readFigures), on: .redrawnLine),
      Tool(.badblocks, "<any>: <word><end>", means: .custom(Badblocks.readEnd), on: .redrawnLine),
      Tool(
        .badblocks, "Checking for bad blocks (non-destructive<any><end>",
        means: .custom(Badblocks.startSinglePass)),
    ]
  }
}

/// `ToolMemory.phase` counts the passes that have ended, and `whole` is how many there will be.
private enum Badblocks {
  /// With `-w`, each pattern is written and then read. There are four unless the user names one.
  private static let passesOfOnePattern: Double = 2
  private static let passesOfDefaultPatterns: Double = 8

  @Sendable static func readFigures(
    _ figures: Figures, _ record: Record, _ memory: inout ToolMemory
  ) -> Reading? {
    if Double(memory.phase) >= memory.whole {
      memory = ToolMemory(whole: passCount(startingWith: record.line))
    }
    memory.isAnnounced = true
    return figures.value.map { reading(of: $0, memory: memory) }
  }

  @Sendable static func readEnd(_: Figures, _ record: Record, _ memory: inout ToolMemory)
    -> Reading?
  {
    guard record.isEdited, record.ending == .newline, memory.isAnnounced else { return nil }
    let end = reading(of: 1, memory: memory)
    memory.isAnnounced = false
    memory.phase += 1
    return end
  }

  /// With `-n`, the one pass has the same label as the first of the two with `-w -t random`.
  @Sendable static func startSinglePass(_: Figures, _: Record, _ memory: inout ToolMemory)
    -> Reading?
  {
    memory = ToolMemory(whole: 1)
    return nil
  }

  private static func passCount(startingWith line: Cursor) -> Double {
    if line.contains("0xaa:") { return passesOfDefaultPatterns }
    return line.contains("0x") || line.contains("random") ? passesOfOnePattern : 1
  }

  private static func reading(of value: Double, memory: ToolMemory) -> Reading {
    let passesDone = Double(memory.phase)
    return .phase(value, (passesDone / memory.whole)...((passesDone + 1) / memory.whole))
  }
}
