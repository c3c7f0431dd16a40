extension Tool {
  /// Reads the rows of dots that GNU wget prints to a pipe.
  ///
  ///        50K .......... .......... ..........  7%  412K 2s
  static let wgetDots = Tool(name: .wget, needs: "K", starts: .digit) { record, _ in
    let narrowestRow = 20
    var line = record.line
    line.skipSpaces()
    guard let kibibytes = line.integer(), line.take("K ") else { return nil }
    guard line.skip(anyOf: "., ") >= narrowestRow else { return nil }
    let bytes = kibibytes * 1024
    guard let value = line.percentage() else { return .bytes(bytes) }
    return .value(value, bytes: bytes)
  }

  /// Reads the bar of GNU wget. The second form is for an unknown length.
  ///
  ///     name  12%[=>      ] 392.00K   535KB/s
  ///     name     [ <=>    ] 252.14K   535KB/s
  static let wgetBar = Tool(name: .wget, needs: "[]", takesEarly: true) { record, _ in
    var bytes: Double?
    let value = record.line.firstPercentage { line in
      guard line.take("["), line.skip(anyOf: "+=> ") > 0, line.take("]") else { return false }
      bytes = line.sizeAfterWgetBar()
      return bytes != nil
    }
    if let value { return .value(value, bytes: bytes) }

    var line = record.line
    while line.skip(past: "[") {
      if line.skipBouncingBar(), let size = line.sizeAfterWgetBar() { return .bytes(size) }
    }
    return nil
  }

  /// Reads the meter of BusyBox's wget. On a narrow terminal it has no bar, and if the length is
  /// unknown it has no percentage either.
  ///
  ///     name   20% |******      |  640k  0:00:07 ETA
  static let busyboxWget = Tool(name: .wget, needs: ":E", takesEarly: true) { record, _ in
    guard record.line.contains(" ETA") else { return nil }
    // These belong to other programs' bars.
    guard !record.line.contains("]"), !record.line.contains("%|") else { return nil }
    var bytes: Double?
    let value = record.line.firstPercentage { line in
      line.skip(anyOf: "|* ")
      bytes = line.size()
      return bytes != nil && line.skipSpaces() && line.skipClock() && line.take(" ETA")
    }
    if let value { return .value(value, bytes: bytes) }

    guard record.line.contains("--:--:-- ETA") else { return nil }
    return record.line.sizeBeforeClock().map { .bytes($0) }
  }
}

extension Cursor {
  /// Reads the size after wget's bar, and the two spaces that show the size to be complete. The
  /// cursor may have moved even if the result is nil.
  fileprivate mutating func sizeAfterWgetBar() -> Double? {
    skipSpaces()
    guard let bytes = size(), take("  ") else { return nil }
    return bytes
  }
}
