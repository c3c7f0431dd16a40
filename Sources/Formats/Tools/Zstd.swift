extension Tool {
  /// Reads the progress of zstd. Its percentages are compression ratios, so only the sizes count.
  ///
  ///     Read: 1.50 MiB / 9.23 MiB ==> 33%             while compressing
  ///     … - Consumed: 3.00 MiB - …                    while compressing with -v
  ///     name : 1.88 MiB...                            while decompressing
  ///     name : 32.60%   (  9.23 MiB =>   3.01 MiB)    after compressing
  ///     name : 9678336 bytes                          after decompressing
  ///
  /// zstd counts as announced while its last `Read:` record was short of the total.
  static let zstd = Tool(name: .zstd, needs: ":", takesEarly: true, resemblesScriptLine: true) {
    record, memory in
    var line = record.line
    if line.skip(past: "Read:"), let bytesRead = line.paddedSize() {
      let total = line.take("/") ? line.paddedSize() : nil
      guard line.take("==>") else { return nil }
      memory.isAnnounced = bytesRead < (total ?? 0)
      guard let total, total > 0 else { return .bytes(bytesRead) }
      return .value(bytesRead / total, bytes: bytesRead)
    }
    if line.skip(past: "- Consumed:") {
      guard let bytes = line.paddedSize(), line.take("-") else { return nil }
      return .bytes(bytes)
    }
    // The other records start with a file's name, which may contain colons too.
    while line.skip(past: ":") {
      var figure = line
      figure.skipSpaces()
      if figure.takeZstdSummary() {
        // zstd may finish before it has printed that the whole input is read.
        let wasShortOfTotal = memory.isAnnounced
        memory.isAnnounced = false
        return wasShortOfTotal ? .value(1) : .chatter
      }
      guard let bytes = figure.size() else { continue }
      let hasUnit = figure.peek(-1) == UInt8(ascii: "B")
      if record.isRedrawn && hasUnit && figure.take("...") { return .bytes(bytes) }
      if memory.isCurrent && figure.take(" bytes") { return .bytes(bytes) }
    }
    return nil
  }
}

extension Cursor {
  /// Skips spaces, reads a size in bytes if there is one, and skips spaces again.
  fileprivate mutating func paddedSize() -> Double? {
    skipSpaces()
    let bytes = size()
    skipSpaces()
    return bytes
  }

  /// Takes the start of `32.60%   (  9.23 MiB => …`, and returns whether the line has that shape.
  /// The cursor may have moved even if the result is false.
  fileprivate mutating func takeZstdSummary() -> Bool {
    percentage() != nil && skipSpaces() && take("(") && contains("B =>")
  }
}
