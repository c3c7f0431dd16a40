import Model

// e2fsprogs.
extension Tool {
  /// `e2fsck -C 0`: `rootfs: |=====      /  8.8%`
  static let e2fsckBar = Tool(name: "e2fsck", needs: "|%") { record, _ in
    var line = record.line
    guard line.skip(past: ": |"), line.skip(anyOf: "= ") > 0, line.skip(anyOf: "|/-\\") == 1 else {
      return nil
    }
    line.skipSpaces()
    guard let value = line.percentage() else { return nil }
    // The bar for rebuilding folders has an inode's number after it, and a scale of its own.
    return record.ends(at: line) ? .value(value) : .chatter
  }

  /// `e2fsck -C 1`: pass, position, end and device. The passes weigh as they do in its own bar.
  static let e2fsckLines = Tool(name: "e2fsck", starts: "12345") { record, memory in
    var line = record.line
    guard let pass = line.integer(), pass >= 1, pass <= 5, line.take(" "),
      let (done, total) = line.count(separator: " "), done <= total, line.take(" "),
      memory.isCurrent || memory.isNamed || (pass == 1 && done == 0), line.skipWord(),
      record.ends(at: line)
    else { return nil }
    let part = part(Int(pass) - 1, of: [0, 0.7, 0.9, 0.92, 0.95, 1])
    return .value(memory.share(of: total > 0 ? done / total : 0, in: part))
  }

  /// `Writing inode tables: 11/32`, rubbed out with backspaces, and at last a word for "done".
  static let mke2fs = Tool(name: "mke2fs", starts: "m") { record, memory in
    var line = record.line
    // Discarding, phase 0, comes before the line with the UUID; the other three come after it.
    if line.starts(with: "mke2fs ") { memory = ToolMemory(isAnnounced: true, phase: -1) }
    if memory.phase < 0 && line.contains("UUID") { memory.phase = 0 }
    let bounds = [0, 0.1, 0.15, 0.85, 1]
    guard record.ending == .backspace else {
      guard record.isEdited, memory.label != nil else { return nil }
      memory.label = nil
      return .phase(1, part(memory.phase, of: bounds))
    }
    guard line.skip(past: ":") || line.skip(past: "：") else { return nil }
    let label = record.line.upTo(line.index).rest
    line.skipSpaces()
    if line.isAtEnd && memory.label != nil { return .chatter }
    guard let (done, total) = line.count(), total > 0, line.isAtEnd else { return nil }
    memory.enterPhase(labelled: label)
    return .phase(done / total, part(memory.phase, of: bounds))
  }

  /// `Begin pass 2 (max = 4096)`, then 40 dashes that are rubbed out and replaced, one X at a time.
  static let resize2fs = Tool(name: "resize2fs", starts: "r") { record, memory in
    var line = record.line
    if line.starts(with: "resize2fs ") { memory = ToolMemory(isAnnounced: true) }
    guard record.ending == .backspace else {
      if record.isEdited && memory.isCurrent { return .chatter }
      guard line.last == UInt8(ascii: ")") || line.last >= 0x80, line.contains("=") else {
        return nil
      }
      line.skip { !$0.isDigit }
      memory.phase = Int(min(line.integer() ?? 0, 5))
      return nil
    }
    guard line.contains("----------------------------------------") else { return nil }
    // Growing is pass 1, and mostly the only one; shrinking is some of the others.
    let end = [0.95, 0.95, 0.6, 0.95, 0.98, 1][memory.phase]
    return .tally(mark: UInt8(ascii: "X"), count: 40, memory.highest...max(memory.highest, end))
  }
}
