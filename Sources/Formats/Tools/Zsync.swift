extension Tool {
  /// Reads zsync's bar. The small control file comes first, and has a bar of its own that counts
  /// for nothing.
  ///
  ///     downloading from http://example.com/a.img:
  ///     ########------------ 42.5% 139.5 kBps 0:12 ETA
  static let zsync = Tool(name: .zsync, starts: .oneOf("#-dv"), takesEarly: true) {
    record, memory in
    var line = record.line
    if record.ending != .unfinished {
      if line.starts(with: "downloading from ") { memory.open(0...1) }
      if line.starts(with: "verifying download") { memory.stage = nil }
    }
    let filledWidth = line.skip(anyOf: "#")
    let emptyWidth = line.skip(anyOf: "-")
    guard filledWidth + emptyWidth == zsyncBarWidth, line.take(" ") else { return nil }
    guard record.isRedrawn, let value = line.percentage() else { return nil }
    // A full bar might be curl's.
    guard emptyWidth > 0 || memory.isCurrent || line.contains("DONE") else { return nil }
    return .phase(value, memory.stage ?? 0...0)
  }

  static let zsyncBarWidth = 20
}
