import Model

// Compressors. Each prints its ratio too, which is no progress.
extension Tool {
  /// ` 12.4 %     0.4 MiB / 1.1 MiB = 0.306`, with `--- %` for an unknown size.
  static let xz = Tool(name: "xz", needs: "=/B", resemblesScriptLine: true) { record, _ in
    var line = record.line
    line.skipSpaces()
    let value = line.percentage()
    let isUnknown = line.take("--- %")
    guard line.skip(past: "B / "), line.skip(past: "B = ") else { return nil }
    return value.map { .value($0) } ?? (isUnknown ? .event(.busy()) : .chatter)
  }

  /// `Read: 1.50 MiB / 9.23 MiB ==> 33%`; with `-v`, `… Consumed: 3.00 MiB - …`; and when
  /// decompressing, `name : 1.88 MiB...`.
  static let zstd = Tool(name: "zstd", needs: ":", takesEarly: true, resemblesScriptLine: true) {
    record, memory in
    func size(_ line: inout Cursor) -> Double? {
      line.skipSpaces()
      defer { line.skipSpaces() }
      return line.size()
    }
    var line = record.line
    if line.skip(past: "Read:"), let read = size(&line) {
      let total = line.take("/") ? size(&line) : nil
      guard line.take("==>") else { return nil }
      memory.isAnnounced = read < total ?? 0
      return total.flatMap { $0 > 0 ? .value(read / $0, bytes: read) : nil } ?? .bytes(read)
    }
    if line.skip(past: "- Consumed:") {
      return size(&line).flatMap { line.take("-") ? .bytes($0) : nil }
    }
    while line.skip(past: ":") {
      var figure = line
      figure.skipSpaces()
      if figure.percentage() != nil, figure.skipSpaces(), figure.take("("), figure.contains("B =>")
      {
        // It may finish before it has printed the whole as read.
        defer { memory.isAnnounced = false }
        return memory.isAnnounced ? .value(1) : .chatter
      }
      guard let bytes = figure.size() else { continue }
      if record.isRedrawn && figure.peek(-1) == UInt8(ascii: "B") && figure.take("...") {
        return .bytes(bytes)
      }
      if memory.isCurrent && figure.take(" bytes") { return .bytes(bytes) }
    }
    return nil
  }
}
