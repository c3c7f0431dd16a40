extension Tool {
  /// Reads the counters of mke2fs. It erases each counter with backspaces, and at last replaces it
  /// with a word for "done".
  ///
  /// The labels are translated, so the phases are counted. Discarding is the only phase before the
  /// line with the UUID, so that line keeps the count right when there is nothing to discard:
  ///
  ///     Record                             Phase                   Share
  ///     mke2fs 1.47.0 (5-Feb-2023)         none yet
  ///     Filesystem UUID: …                 discarding is over
  ///     Allocating group tables:  0/32     allocatingGroupTables   0.1
  ///     Allocating group tables: done                              0.15
  ///     Writing inode tables: 11/32        writingInodeTables      0.15 + 0.7 × 11/32 = 0.39
  ///     Writing inode tables: done                                 0.85
  ///     Writing superblocks and …: 10/32   writingSuperblocks      0.85 + 0.15 × 10/32 = 0.90
  ///     Writing superblocks and …: done                            1
  static let mke2fs = Tool(name: .mke2fs, starts: .oneOf("m")) { record, memory in
    var line = record.line
    if line.starts(with: "mke2fs ") {
      memory = ToolMemory(isAnnounced: true, phase: Mke2fsPhase.numberBeforeFirst)
    }
    if memory.phase == Mke2fsPhase.numberBeforeFirst && line.contains("UUID") {
      memory.phase = Mke2fsPhase.discarding.rawValue
    }

    guard record.ending == .backspace else {
      // An edited line ends when "done" has replaced its counter.
      guard record.isEdited, memory.labelHash != nil else { return nil }
      memory.labelHash = nil
      return .phase(1, Mke2fsPhase(nearestTo: memory.phase).part)
    }
    guard line.skipLabel() else { return nil }
    let label = record.line.upTo(line.index).rest
    line.skipSpaces()
    // Before "done", mke2fs overwrites the counter with spaces.
    if line.isAtEnd && memory.labelHash != nil { return .chatter }
    guard let (done, total) = line.ratio(), total > 0, line.isAtEnd else { return nil }
    memory.enterPhase(labelled: label)
    return .phase(done / total, Mke2fsPhase(nearestTo: memory.phase).part)
  }
}

/// The phases of mke2fs, by their numbers in `ToolMemory.phase`.
private enum Mke2fsPhase: Int {
  case discarding = 0
  case allocatingGroupTables = 1
  case writingInodeTables = 2
  case writingSuperblocks = 3

  /// The value of `ToolMemory.phase` before any phase has begun.
  static let numberBeforeFirst = -1

  /// Creates the phase with this number, or the first or last phase if the number is out of range.
  init(nearestTo number: Int) {
    self = Mke2fsPhase(rawValue: max(0, number)) ?? .writingSuperblocks
  }

  /// The part of the whole job that the phase stands for.
  var part: ClosedRange<Double> {
    switch self {
    case .discarding: 0...0.1
    case .allocatingGroupTables: 0.1...0.15
    case .writingInodeTables: 0.15...0.85
    case .writingSuperblocks: 0.85...1
    }
  }
}
