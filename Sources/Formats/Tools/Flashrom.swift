extension Tool {
  /// Reads `flashrom --progress`. A write has three stages: reading the old contents, writing, and
  /// verifying. flashrom calls both the first and the last of them READ.
  static var flashrom: [Tool] {
    [
      // Verifying flash... [READ] 50% complete... [READ] 100% complete... VERIFIED.
      Tool(.flashrom, "<any>] <percent>% complete...", means: Flashrom.progress, on: .sharedLine),
      // From version 1.5 on, the heading has a line of its own, and this one is redrawn:
      // [READ: 100%][ERASE: 12%][WRITE:  9%]...
      Tool(.flashrom, "[<any>: <percent>%]...", means: Flashrom.progress),
      Tool(.flashrom, "Reading <any>flash<any>...<end>", means: Flashrom.heading),
      Tool(.flashrom, "Verifying flash...<end>", means: Flashrom.heading),
    ]
  }
}

private enum Flashrom {
  private static var readingOldContents: ClosedRange<Double> { 0...0.2 }
  private static var writing: ClosedRange<Double> { 0.2...0.85 }
  private static var verifying: ClosedRange<Double> { 0.85...1 }

  static var heading: Meaning {
    .custom { _, record, memory in
      noteHeading(in: record.line, memory: &memory)
      return nil
    }
  }

  static var progress: Meaning {
    .custom { figures, record, memory in
      guard let value = figures.value else { return nil }
      let line = record.line.upTo(figures.end)
      noteHeading(in: line, memory: &memory)
      if line.contains("[WRITE") {
        memory.stage = writing
      } else if memory.stage == writing || (memory.stage != nil && line.contains("[ERASE")) {
        // Each region is read and erased before it is written, so these two restart many times.
        return .phase(value, memory.highest...memory.highest)
      }
      return memory.reading(of: value)
    }
  }

  private static func noteHeading(in line: Cursor, memory: inout ToolMemory) {
    if line.contains("Reading old flash") {
      memory.open(readingOldContents)
    } else if line.contains("Verifying flash") && memory.stage == writing {
      memory.open(verifying)
    } else if line.contains("Verifying flash") || line.contains("Reading flash") {
      memory.stage = nil
    }
  }
}
