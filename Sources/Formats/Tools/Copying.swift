import Model

// Tools that copy bytes.
extension Tool {
  /// ` 280KiB 0:00:01 [ 610KiB/s] [==>    ]  9% ETA 0:00:10`, or `[ <=> ]` for an unknown size.
  static let pvBar = Tool(name: "pv", needs: "[]") { record, _ in
    var line = record.line
    while line.skip(past: "[") {
      let isBouncing = line.skipBouncingBar()
      guard isBouncing || (line.skip(anyOf: "=> ") > 0 && line.take("]")) else { continue }
      line.skipSpaces()
      let bytes = record.line.sizeBeforeClock()
      if isBouncing { return line.next.isDigit ? nil : bytes.map { .bytes($0) } ?? .event(.busy()) }
      // With too small a size it counts on past 100.
      if let percent = line.integer(), line.take("%") { return .value(percent / 100, bytes: bytes) }
    }
    return nil
  }

  /// `pv -n -t`: `0.4565 28`. The second number is what `pv -n` alone prints.
  static let pvTimed = Tool(name: "pv", starts: "0") { record, memory in
    var line = record.line
    guard let first = line.integer() else { return nil }
    if record.ends(at: line) { return memory.isNamed ? .number(first) : nil }
    guard line.take(".") || line.take(","), line.skip(while: { $0.isDigit }) == 4, line.take(" "),
      let number = line.integer(), record.ends(at: line)
    else { return nil }
    return .number(number)
  }

  /// `458752 bytes (459 kB, 448 KiB) copied, 1 s, 415 kB/s`
  static let dd = Tool(name: "dd", needs: "/", starts: "0ж", takesEarly: true) { record, _ in
    var line = record.line
    return line.ddRecord().map { .bytes($0) }
  }

  /// `48+0 records in`
  static let ddRecords = Tool(name: "dd", needs: "+", starts: "0ж") { record, _ in
    var line = record.line
    line.skipForeignWord()
    return line.count(separator: "+") != nil && line.take(" ") ? .chatter : nil
  }

  /// `    491,520  54%  401.43kB/s    0:00:01 (xfr#1, to-chk=4/6)`. With `--progress` the
  /// percentage is one file's, and with `--info=progress2` the whole run's. Only the records that
  /// end a file tell which, and how many files are left.
  static let rsync = Tool(name: "rsync", starts: "0sr", takesEarly: true) { record, memory in
    var line = record.line
    guard let (bytes, value) = line.rsyncFigures() else {
      guard record.ending != .none else { return nil }
      if !line.next.isDigit && line.contains("incremental file list") {
        memory = ToolMemory(isAnnounced: true, listsFiles: true)
      }
      // In a tree, the first file is likely a small part.
      if memory.isAnnounced && memory.highest == 0 && line.last == UInt8(ascii: "/") {
        memory.range = 0...0.1
      }
      return nil
    }
    if line.take("  ") || record.ends(at: line) {
      return memory.range == 0...1 && value >= memory.highest
        ? .value(memory.share(of: value, in: 0...1), bytes: bytes) : .phase(value, memory.range)
    }
    guard line.take(" (xf"), line.skip(past: "="), let (left, files) = line.count(), line.take(")")
    else { return nil }
    memory.listsFiles = left > 0
    if value < 1 || left == 0 {
      memory.range = 0...1
      let share = memory.share(of: value, in: 0...1)
      if left == 0 { memory = ToolMemory(listsFiles: false) }
      return .event(.progress(Position(value, share: share)))
    }
    let reached = max(memory.highest, 1 - left / max(files, left))
    memory.highest = reached
    memory.range = reached...reached + (1 - reached) / left
    return .event(.progress(Position(1, share: reached)))
  }

  /// `bmaptool: info: 6% copied`
  static let bmaptool = Tool(name: "bmaptool", needs: "%", starts: "b") { record, _ in
    var line = record.line
    guard line.take("bmaptool: info: "), let value = line.percentage(), line.take(" copied") else {
      return nil
    }
    return .value(value)
  }

  /// `Writing data: 10k/640k (1%)`, and BusyBox's `Writing kb: 10/640 (1%)`.
  static let flashcp = Tool(name: "flashcp", needs: "%(", starts: "EWVP", takesEarly: true) {
    record, _ in
    var line = record.line
    let part: ClosedRange<Double>? =
      line.take("Erasing block")
      ? 0...0.3
      : line.take("Writing ") ? 0.3...0.8 : line.take("Verifying ") ? 0.8...1 : nil
    guard part != nil || line.take("Processing blocks"), line.skip(past: ": "),
      line.skip(anyOf: "0123456789k/") >= 3, line.take(" ("), let value = line.percentage(),
      line.take(")")
    else { return nil }
    return part.map { .phase(value, $0) } ?? .value(value)
  }
}

extension Cursor {
  /// The rest of `[  <=>   ]`.
  mutating func skipBouncingBar() -> Bool {
    var ahead = self
    ahead.skipSpaces()
    guard ahead.take("<=>") else { return false }
    ahead.skipSpaces()
    guard ahead.take("]") else { return false }
    self = ahead
    return true
  }

  /// The first size on the line that a time follows.
  func sizeBeforeClock() -> Double? {
    var search = self
    repeat {
      search.skipSpaces()
      var word = search
      if let size = word.size(), word.skipSpaces(), word.skipClock() { return size }
    } while search.skipWord()
    return nil
  }

  /// In some languages a word comes before dd's figures.
  fileprivate mutating func skipForeignWord() {
    if skip(while: { $0 >= 0x80 }) > 0 { skipSpaces() }
  }

  /// Reads to the end of one record of dd, in any language, and gives its byte count.
  mutating func ddRecord() -> Double? {
    skipForeignWord()
    guard let bytes = integer(), take(" ") || take("\u{A0}"), next.isLetter else { return nil }
    repeat {
      skip { !$0.isDigit }
      guard decimal() != nil else { return nil }
    } while !(take(" s,") || take(" s，") || take(" с,") || take(" seconds,"))
    return skip(past: "/") && (take("s") || take("с")) ? bytes : nil
  }

  /// Reads up to the end of the time.
  fileprivate mutating func rsyncFigures() -> (bytes: Double?, value: Double)? {
    var ahead = self
    ahead.skipSpaces()
    guard ahead.next.isDigit else { return nil }
    var bytes: Double = 0
    ahead.skip { byte in
      if byte.isDigit { bytes = bytes * 10 + Double(byte - 48) }
      return byte.isDigit || byte.isOne(of: ".,")
    }
    let isRounded = ahead.skip(anyOf: "KMGTP") > 0
    guard ahead.skipSpaces(), let value = ahead.percentage(), ahead.skipSpaces(),
      ahead.decimal() != nil,
      ahead.skip(anyOf: "kMG") == 1, ahead.take("B/s"), ahead.skipSpaces(),
      ahead.skipClock() || ahead.take("??:??:??")
    else { return nil }
    self = ahead
    return (isRounded ? nil : bytes, value)
  }
}
