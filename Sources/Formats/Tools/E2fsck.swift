extension Tool {
  /// Reads the bar of `e2fsck -C 0`, which has a spinner at its right end.
  ///
  ///     rootfs: |=====      /  8.8%
  static let e2fsckBar = Tool(name: .e2fsck, needs: "|%") { record, _ in
    let spinner: StaticString = "|/-\\"
    var line = record.line
    guard line.skip(past: ": |"), line.skip(anyOf: "= ") > 0 else { return nil }
    guard line.skip(anyOf: spinner) == 1 else { return nil }
    line.skipSpaces()
    guard let value = line.percentage() else { return nil }
    // The bar for rebuilding folders has an inode's number after it, and a scale of its own.
    return record.ends(at: line) ? .value(value) : .chatter
  }

  /// Reads the lines of `e2fsck -C 1`, which give the pass, the position in it, its end, and the
  /// device.
  ///
  ///     1 3 16 /dev/sda1
  static let e2fsckLines = Tool(name: .e2fsck, starts: .oneOf("12345")) { record, memory in
    var line = record.line
    guard let number = line.integer(), let pass = E2fsckPass(number: number) else { return nil }
    guard line.take(" "), let (done, total) = line.ratio(separator: " ") else { return nil }
    guard done <= total, line.take(" "), line.skipWord(), record.ends(at: line) else { return nil }
    // Any program may print three numbers and a word, so the line alone is not proof enough.
    let isFirstLine = pass == .inodes && done == 0
    guard memory.isCurrent || memory.isNamed || isFirstLine else { return nil }
    let value = total > 0 ? done / total : 0
    return .value(memory.advance(to: value, in: pass.part))
  }
}

/// The passes of e2fsck, by the numbers that it prints.
private enum E2fsckPass: UInt8 {
  case inodes = 1
  case directoryStructure = 2
  case directoryConnectivity = 3
  case referenceCounts = 4
  case groupSummaries = 5

  init?(number: Double) {
    guard let rawValue = UInt8(exactly: number) else { return nil }
    self.init(rawValue: rawValue)
  }

  /// The part of the whole job that the pass stands for, which is the same as in e2fsck's own bar.
  var part: ClosedRange<Double> {
    switch self {
    case .inodes: 0...0.7
    case .directoryStructure: 0.7...0.9
    case .directoryConnectivity: 0.9...0.92
    case .referenceCounts: 0.92...0.95
    case .groupSummaries: 0.95...1
    }
  }
}
