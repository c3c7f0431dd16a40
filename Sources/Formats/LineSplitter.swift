import Model

/// Cuts a stream of bytes into records and removes terminal escapes, in bounded memory.
///
/// A record ends wherever a tool is about to leave or overwrite what it has printed. For example,
/// with `\b` for a backspace and `\e` for the escape byte, this stream gives three records:
///
///     \e[1m10%\e[0m\rTables: 1/3\b\b\b2/3\n
///
///     Line           Ending            isRedrawn   isEdited
///     10%            carriageReturn    false       false
///     Tables: 1/3    backspace         true        false
///     Tables: 2/3    newline           true        true
///
/// Only the first of the three backspaces ends a record, but each of them erases one byte.
struct LineSplitter {
  /// What a byte has completed.
  enum Found {
    case nothing
    /// A record has ended. The caller reads `record(ending:)` and then calls `proceed(after:)`.
    case record(Record.Ending)
    /// An operating system command (OSC) has ended, and its text is in `oscText`.
    case osc
  }

  /// How far the splitter is through a terminal escape.
  private enum Escape {
    case outside
    /// The escape byte has come, and the next byte tells the kind of escape.
    case started
    /// Inside `ESC [ …`, which sets a colour or moves the cursor.
    case controlSequence
    /// Inside `ESC ] …`, which ends with a bell or with `ESC \`.
    case osc
    /// An escape byte has come inside an OSC.
    case oscEnding
    /// After `ESC (` or `ESC )`, where one more byte names a character set.
    case characterSet
  }

  /// The most bytes that are kept of an OSC.
  private static let oscLimit = 32
  /// Any byte from this one upwards ends a control sequence.
  private static let firstFinalByte: UInt8 = 0x40

  /// What stood between `ESC ]` and the terminator of the last OSC, such as `9;4;1;50`.
  private(set) var oscText: [UInt8] = []
  private var line: [UInt8] = []
  private var escape = Escape.outside
  /// Whether a run of backspaces is under way, so that a further one ends no record.
  private var isErasing = false

  // These describe `line`, and mean the same as in `Record`.
  private var isRedrawn = false
  private var isEdited = false
  private var isCut = false

  var hasPartialLine: Bool { !line.isEmpty }

  /// Takes all the ordinary bytes at the start of `bytes` in one step, and returns their number.
  /// The effect is that of calling `push` for each of them.
  @_optimize(speed)
  mutating func pushPlain(_ bytes: ArraySlice<UInt8>) -> Int {
    guard escape == .outside else { return 0 }
    return bytes.withUnsafeBufferPointer { buffer in
      var count = 0
      while count < buffer.count && !buffer[count].isBelowSpace { count &+= 1 }
      guard count > 0 else { return 0 }
      let kept = min(count, Limits.lineBytes - line.count)
      line.append(contentsOf: UnsafeBufferPointer(rebasing: buffer[..<kept]))
      if kept < count && !isCut { isCut = buffer[kept..<count].contains { !$0.isSpace } }
      isErasing = false
      return count
    }
  }

  /// Takes one byte of any kind.
  mutating func push(_ byte: UInt8) -> Found {
    guard !byte.isBelowSpace, escape == .outside else { return pushSpecial(byte) }
    append(byte)
    return .nothing
  }

  /// Returns the line as it stands, without a byte-order mark at its start.
  func record(ending: Record.Ending) -> Record {
    var cursor = Cursor(line)
    cursor.take("\u{FEFF}")
    return Record(
      line: cursor, ending: ending, isRedrawn: isRedrawn, isEdited: isEdited, isCut: isCut)
  }

  /// Carries out the byte that ended a record. A backspace erases one byte of the line, and any
  /// other ending starts a new line.
  mutating func proceed(after ending: Record.Ending) {
    isErasing = ending == .backspace
    isEdited = isErasing
    if isErasing {
      _ = line.popLast()
    } else {
      line.removeAll(keepingCapacity: true)
      isRedrawn = ending == .carriageReturn
      isCut = false
    }
  }

  @inline(__always)
  private mutating func append(_ byte: UInt8) {
    isErasing = false
    if line.count < Limits.lineBytes {
      line.append(byte)
    } else if !byte.isSpace {
      isCut = true
    }
  }

  /// Takes a control character, or any byte inside an escape.
  private mutating func pushSpecial(_ byte: UInt8) -> Found {
    switch byte {
    case ControlByte.null, ControlByte.lineFeed, ControlByte.carriageReturn:
      // Binary junk that looks like the start of an escape must not swallow later lines.
      escape = .outside
      return .record(byte == ControlByte.carriageReturn ? .carriageReturn : .newline)
    case ControlByte.escape:
      escape = escape == .osc ? .oscEnding : .started
    case _ where escape != .outside:
      return continueEscape(byte)
    case ControlByte.backspace:
      if !isErasing { return .record(.backspace) }
      _ = line.popLast()
    case ControlByte.startOfHeading, ControlByte.startOfText:
      // e2fsck puts these two bytes around its bar.
      break
    default:
      append(byte)
    }
    return .nothing
  }

  private mutating func continueEscape(_ byte: UInt8) -> Found {
    switch (escape, byte) {
    case (.osc, ControlByte.bell), (.oscEnding, UInt8(ascii: "\\")):
      escape = .outside
      return .osc
    case (.osc, _):
      if oscText.count < LineSplitter.oscLimit { oscText.append(byte) }
    case (.controlSequence, _):
      if byte >= LineSplitter.firstFinalByte { escape = .outside }
    case (.characterSet, _):
      escape = .outside
    // In the remaining cases, `byte` comes directly after an escape byte.
    case (_, UInt8(ascii: "[")):
      escape = .controlSequence
    case (_, UInt8(ascii: "]")):
      escape = .osc
      oscText.removeAll(keepingCapacity: true)
    case (_, UInt8(ascii: "(")), (_, UInt8(ascii: ")")):
      escape = .characterSet
    default:
      escape = .outside
    }
    return .nothing
  }
}
