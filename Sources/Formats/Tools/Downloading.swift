import Model

// Tools that download.
extension Tool {
  static let curlHeading = Tool(name: "curl", starts: "%D") { record, _ in
    record.line.contains("% Total    %") || record.line.contains("Dload  Upload") ? .chatter : nil
  }

  /// ` 20 3072k   20  640k    0     0   398k      0  0:00:07 …`: percentage and size of the whole,
  /// of what is received and of what is sent, then two speeds and the times.
  static let curlMeter = Tool(name: "curl", needs: ":", starts: "0", takesEarly: true) {
    record, _ in
    var line = record.line
    line.skipSpaces()
    var columns = InlineArray<8, Double>(repeating: 0)
    for index in columns.indices {
      guard let number = line.size(), line.skipSpaces() else { return nil }
      columns[index] = number
    }
    let isInDays =
      line.peek(1) == UInt8(ascii: "d") || line.peek(2) == UInt8(ascii: "d")
      || line.peek(3) == UInt8(ascii: "d")
    guard columns[0] <= 100, line.skipClock() || (line.next.isDigit && isInDays) else { return nil }
    // With no length to go by, it takes what it has so far for the whole.
    let bytes = columns[3] + columns[5]
    let isOfUnknownLength = columns[0] == 100 && columns[2] + columns[4] == 0
    return isOfUnknownLength ? .bytes(bytes) : .value(columns[0] / 100, bytes: bytes)
  }

  /// `curl -#`: `######      10.1%`, or marks that fly about for an unknown length.
  static let curlBar = Tool(
    name: "curl", starts: "0#=O-", takesEarly: true, resemblesScriptLine: true
  ) { record, _ in
    var line = record.line
    let width = line.skip(anyOf: "#") + line.skip(anyOf: " ")
    var figure = line
    if width >= 2, figure.integer() != nil, figure.next.isOne(of: ".,"),
      let value = line.percentage()
    {
      return record.isRedrawn || (record.line.starts(with: "#") && record.ends(at: line))
        ? .value(value) : nil
    }
    line.skip(anyOf: "#=O- ")
    return record.ending == .carriageReturn && line.isAtEnd && line.index >= 20
      ? .event(.busy()) : nil
  }

  /// `   50K .......... .......... ..........  7%  412K 2s`
  static let wgetDots = Tool(name: "wget", needs: "K", starts: "0") { record, _ in
    var line = record.line
    line.skipSpaces()
    guard let kibibytes = line.integer(), line.take("K "), line.skip(anyOf: "., ") >= 20 else {
      return nil
    }
    return line.percentage().map { .value($0, bytes: kibibytes * 1024) } ?? .bytes(kibibytes * 1024)
  }

  /// `name  12%[=>      ] 392.00K   535KB/s`, or `name  [ <=>  ] 252.14K` for an unknown length.
  static let wgetBar = Tool(name: "wget", needs: "[]", takesEarly: true) { record, _ in
    var bytes: Double?
    func readSize(_ line: inout Cursor) -> Bool {
      line.skipSpaces()
      bytes = line.size()
      return bytes != nil && line.take("  ")
    }
    let value = record.line.firstPercentage {
      $0.take("[") && $0.skip(anyOf: "+=> ") > 0 && $0.take("]") && readSize(&$0)
    }
    if let value { return .value(value, bytes: bytes) }
    var line = record.line
    while line.skip(past: "[") {
      if line.skipBouncingBar(), readSize(&line), let bytes { return .bytes(bytes) }
    }
    return nil
  }

  /// `name   20% |******      |  640k  0:00:07 ETA`. A narrow one has no bar, and one of unknown
  /// length no percentage either.
  static let busyboxWget = Tool(name: "wget", needs: ":E", takesEarly: true) { record, _ in
    guard record.line.contains(" ETA"), !record.line.contains("]"), !record.line.contains("%|")
    else { return nil }
    var bytes: Double?
    let value = record.line.firstPercentage { line in
      line.skip(anyOf: "|* ")
      bytes = line.size()
      return bytes != nil && line.skipSpaces() && line.skipClock() && line.take(" ETA")
    }
    if let value { return .value(value, bytes: bytes) }
    return record.line.contains("--:--:-- ETA")
      ? record.line.sizeBeforeClock().map { .bytes($0) } : nil
  }

  /// `Receiving objects:  75% (9/12)`. The labels are translated, so the phases are counted.
  static let git = Tool(name: "git", needs: "%(/") { record, memory in
    var line = record.line
    let isRemote = line.take("remote: ")
    let start = line
    let isLabelled = line.skip(past: ":") || line.skip(past: "：")
    let label = start.upTo(line.index).rest
    line.skipSpaces()
    guard isLabelled || memory.isCurrent, let value = line.percentage(), line.take(" ("),
      let (done, total) = line.count(), line.take(")"), abs(done / total - value) < 0.011
    else { return nil }
    // The server's phases are short, and its lines can land inside a later one.
    if isRemote {
      if memory.highest >= 0.95 { memory = ToolMemory() }
      return .phase(value, memory.phase == 0 ? 0...0.05 : 0.05...0.05)
    }
    if isLabelled { memory.enterPhase(labelled: label) }
    if memory.phase == 1 && start.starts(with: "Updating files") { return .value(value) }
    return .phase(value, part(memory.phase - 1, of: [0.05, 0.8, 0.95, 1]))
  }

  /// apt's Status-Fd: `pmstatus:demo-tool:20.0000:Unpacking demo-tool (amd64)`.
  static let apt = Tool(name: "apt", needs: ":", starts: "dp") { record, memory in
    var line = record.line
    let isDownload = line.take("dlstatus:")
    let isError = line.take("pmerror:")
    if line.take("pmconffile:") { return .chatter }
    guard isDownload || isError || line.take("pmstatus:") else { return nil }
    // A package's name may hold a colon too.
    while line.skip(past: ":") {
      var field = line
      guard let percent = field.decimal(), field.take(":") else { continue }
      if isError { return .event(.fail(field.text)) }
      if isDownload { memory.isAnnounced = true }
      return .phase(
        percent / 100, isDownload ? 0...0.4 : memory.isAnnounced ? 0.4...1 : 0...1, text: field.text
      )
    }
    return nil
  }
}
