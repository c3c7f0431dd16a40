import Model
import System

extension Tool {
  /// Reads rsync's progress.
  ///
  ///         491,520  54%  401.43kB/s    0:00:01
  ///         900,000 100%  408.54kB/s    0:00:02 (xfr#1, to-chk=4/6)
  ///
  /// With `--progress` the percentage is that of one file, and with `--info=progress2` it is that
  /// of the whole run. Only a record that ends a file tells which: if it is below 100%, it must be
  /// the whole run's. Such a record also tells how many files are left.
  ///
  /// With `--progress`, each file is a phase that gets an equal part of what is left of the bar:
  ///
  ///     Record             Share   Part of the next file
  ///     ./                         0 to 0.1
  ///     54%                0.054
  ///     100% to-chk=4/6    0.333   0.333 to 0.5, a quarter of what is left
  ///     54%                0.423
  ///     100% to-chk=3/6    0.5     0.5 to 0.667, a third of what is left
  ///     100% to-chk=0/6    1
  static let rsync = Tool(name: .rsync, starts: .digitOr("sr"), takesEarly: true) {
    record, memory in
    var line = record.line
    guard let (bytes, value) = line.rsyncFigures() else {
      if record.ending != .unfinished { Rsync.noteListing(line, in: &memory) }
      return nil
    }
    if line.take("  ") || record.ends(at: line) {
      return Rsync.readingWithinFile(value, bytes: bytes, memory: &memory)
    }
    guard line.take(" (xf"), line.skip(past: "=") else { return nil }
    guard let (filesLeft, files) = line.ratio(), line.take(")") else { return nil }
    return Rsync.readingAtEndOfFile(value, filesLeft: filesLeft, of: files, memory: &memory)
  }
}

/// The steps of `Tool.rsync`.
private enum Rsync {
  private static var wholeRun: ClosedRange<Double> { 0...1 }
  /// The first file of a tree is probably a small part of it. How small is not known until that
  /// file ends.
  private static var firstFileOfTree: ClosedRange<Double> { 0...0.1 }

  /// Notes the heading of the list of files, and the name of a folder before any progress.
  static func noteListing(_ line: Cursor, in memory: inout ToolMemory) {
    if !line.next.isDigit && line.contains("incremental file list") {
      memory = ToolMemory(isAnnounced: true, listsFiles: true)
    }
    let isFolder = line.last == UInt8(ascii: "/")
    if memory.isAnnounced && memory.highest == 0 && isFolder { memory.part = firstFileOfTree }
  }

  /// Returns the reading for a record that does not end a file.
  static func readingWithinFile(_ value: Double, bytes: Double?, memory: inout ToolMemory)
    -> Reading
  {
    guard memory.part == wholeRun, value >= memory.highest else {
      return .phase(value, memory.part)
    }
    return .value(memory.advance(to: value, in: wholeRun), bytes: bytes)
  }

  /// Returns the reading for a record that ends a file, and sets the part of the next file.
  static func readingAtEndOfFile(
    _ value: Double, filesLeft: Double, of files: Double, memory: inout ToolMemory
  ) -> Reading {
    memory.listsFiles = filesLeft > 0
    let isValueOfWholeRun = value < 1 || filesLeft == 0
    if isValueOfWholeRun {
      // Setting the part first keeps `advance` from taking this for the start of another run.
      memory.part = wholeRun
      let share = memory.advance(to: value, in: wholeRun)
      if filesLeft == 0 { memory = ToolMemory(listsFiles: false) }
      return .event(.progress(Position(value, share: share)))
    }
    let shareOfFilesDone = 1 - filesLeft / max(files, filesLeft)
    let reached = max(memory.highest, shareOfFilesDone)
    let widthOfNextFile = (1 - reached) / filesLeft
    memory.highest = reached
    memory.part = reached...(reached + widthOfNextFile)
    return .event(.progress(Position(1, share: reached)))
  }
}

extension Cursor {
  /// Reads rsync's byte count, percentage, rate and time. The count is nil if rsync has rounded it
  /// to a unit, as in `1.23M`.
  fileprivate mutating func rsyncFigures() -> (bytes: Double?, value: Double)? {
    var ahead = self
    ahead.skipSpaces()
    guard ahead.next.isDigit else { return nil }
    // Commas or points group the digits, depending on the language.
    var bytes: Double = 0
    ahead.skip { byte in
      if byte.isDigit { bytes = bytes * 10 + byte.digitValue }
      return byte.isDigit || byte.isOne(of: ".,")
    }
    let isRounded = ahead.skip(anyOf: "KMGTP") > 0
    guard ahead.skipSpaces(), let value = ahead.percentage() else { return nil }
    guard ahead.skipSpaces(), ahead.skipRsyncRate() else { return nil }
    guard ahead.skipSpaces(), ahead.skipClock() || ahead.take("??:??:??") else { return nil }
    self = ahead
    return (isRounded ? nil : bytes, value)
  }

  /// Skips a rate such as `401.43kB/s`. The cursor may have moved even if the result is false.
  private mutating func skipRsyncRate() -> Bool {
    decimal() != nil && skip(anyOf: "kMG") == 1 && take("B/s")
  }
}
