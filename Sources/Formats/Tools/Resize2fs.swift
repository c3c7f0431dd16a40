import System

extension Tool {
  /// Reads the passes of `resize2fs -p`. Each has a heading and then 40 dashes, which resize2fs
  /// erases with backspaces and replaces with one X at a time.
  ///
  ///     Begin pass 2 (max = 4096)
  ///     Relocating blocks             XXXXXXXXXX------------------------------
  static let resize2fs = Tool(name: .resize2fs, starts: .oneOf("r")) { record, memory in
    let emptyRow: StaticString = "----------------------------------------"
    var line = record.line
    if line.starts(with: "resize2fs ") { memory = ToolMemory(isAnnounced: true) }

    if record.ending == .backspace {
      guard line.contains(emptyRow) else { return nil }
      let pass = Resize2fsPass(rawValue: memory.phase) ?? .unknown
      let part = memory.highest...max(memory.highest, pass.end)
      return .tally(Tally(mark: UInt8(ascii: "X"), total: emptyRow.utf8CodeUnitCount, part: part))
    }
    // This is the finished row of marks.
    if record.isEdited && memory.isCurrent { return .chatter }

    // A heading is translated, and its closing parenthesis may be a full-width one.
    let mayEndWithParenthesis = line.last == UInt8(ascii: ")") || line.last.isNonASCII
    if mayEndWithParenthesis && line.contains("=") {
      line.skip { !$0.isDigit }
      let lastPass = Double(Resize2fsPass.movingInodeTable.rawValue)
      memory.phase = Int(min(line.integer() ?? 0, lastPass))
    }
    return nil
  }
}

/// The passes of resize2fs, by the numbers that it prints. Growing is pass 1 and mostly nothing
/// else, while shrinking is some of the other passes.
private enum Resize2fsPass: Int {
  case unknown = 0
  case extendingInodeTable = 1
  case relocatingBlocks = 2
  case scanningInodeTable = 3
  case updatingInodeReferences = 4
  case movingInodeTable = 5

  /// The share of the whole job at the end of the pass. A pass starts wherever the last one ended.
  var end: Double {
    switch self {
    case .unknown, .extendingInodeTable: 0.95
    case .relocatingBlocks: 0.6
    case .scanningInodeTable: 0.95
    case .updatingInodeReferences: 0.98
    case .movingInodeTable: 1
    }
  }
}
