import System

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
/// Only the first of the three backspaces ends a record, but each of them erases one byte. An
/// escape that moves the cursor back, or to another row, counts as a CR.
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
  private enum Escape: Equatable {
    case outside
    /// The escape byte has come, and the next byte tells the kind of escape.
    case started
    /// Inside `ESC [ …`, which sets a colour or moves the cursor. `number` is its parameter.
    case controlSequence(number: Int)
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

  /// The parameter of a control sequence stops growing here, so that it cannot overflow.
  private static let largestParameter = 9999

  /// What stood between `ESC ]` and the terminator of the last OSC, such as `9;4;1;50`.
  private(set) var oscText: [UInt8] = []
  private let line = LineBuffer()
  private var escape = Escape.outside
  /// Whether a run of backspaces is under way, so that a further one ends no record.
  private(set) var isErasing = false

  // These describe `line`, and mean the same as in `Record`.
  private var isRedrawn = false
  private var isEdited = false
  private var isCut = false

  /// Whether the line is what `dropStart` has left of a longer one.
  private(set) var isRemainder = false

  var hasPartialLine: Bool { line.count > 0 }
  /// Whether any further byte of the line would be lost.
  var isFull: Bool { line.room == 0 }

  /// Takes all the ordinary bytes at the start of `bytes` in one step, and returns their number.
  /// The effect is that of calling `push` for each of them. It stops early if the line becomes
  /// full.
  @_optimize(speed)
  mutating func pushPlain(_ bytes: UnsafeBufferPointer<UInt8>) -> Int {
    guard escape == .outside else { return 0 }
    var count = 0
    while count < bytes.count && !bytes[count].isBelowSpace { count &+= 1 }
    guard count > 0 else { return 0 }
    let plain = UnsafeBufferPointer(rebasing: bytes[..<count])
    isErasing = false
    guard isFull else { return line.append(plain) }
    if !isCut { isCut = plain.contains { !$0.isSpace } }
    return count
  }

  /// Takes one byte of any kind.
  mutating func push(_ byte: UInt8) -> Found {
    guard !byte.isBelowSpace, escape == .outside else { return pushSpecial(byte) }
    append(byte)
    return .nothing
  }

  /// Returns the line as it stands, without a byte-order mark or a direction mark at its start.
  func record(ending: Record.Ending) -> Record {
    var cursor = line.cursor
    if cursor.next.isNonASCII {
      cursor.take("\u{FEFF}")
      cursor.skipDirectionMarks()
    }
    return Record(
      line: cursor, ending: ending, isRedrawn: isRedrawn, isEdited: isEdited, isCut: isCut)
  }

  /// Carries out the byte that ended a record. A backspace erases one byte of the line, and any
  /// other ending starts a new line.
  mutating func proceed(after ending: Record.Ending) {
    isErasing = ending == .backspace
    isEdited = isErasing
    if isErasing {
      line.removeLast()
    } else {
      line.removeAll()
      isRedrawn = ending == .carriageReturn
      isCut = false
      isRemainder = false
    }
  }

  /// Removes the line's first bytes, which a tool has taken as a record of their own.
  mutating func dropStart(upTo index: Int) {
    line.removeFirst(index)
    isRemainder = true
  }

  @inline(__always)
  private mutating func append(_ byte: UInt8) {
    isErasing = false
    let isKept = line.append(byte)
    if !isKept && !byte.isSpace { isCut = true }
  }

  /// Takes a control character, or any byte inside an escape.
  private mutating func pushSpecial(_ byte: UInt8) -> Found {
    switch byte {
    case ControlByte.null, ControlByte.lineFeed, ControlByte.carriageReturn:
      // Binary junk that looks like the start of an escape must not swallow later lines.
      escape = .outside
      if byte == ControlByte.null { return .record(.null) }
      return .record(byte == ControlByte.carriageReturn ? .carriageReturn : .newline)
    case ControlByte.escape:
      escape = escape == .osc ? .oscEnding : .started
    case _ where escape != .outside:
      return continueEscape(byte)
    case ControlByte.backspace:
      if !isErasing { return .record(.backspace) }
      line.removeLast()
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
    case (.controlSequence(let number), _) where byte.isDigit:
      let longer = number * 10 + Int(byte - UInt8(ascii: "0"))
      escape = .controlSequence(number: min(longer, LineSplitter.largestParameter))
    case (.controlSequence(let number), _):
      guard byte >= LineSplitter.firstFinalByte else { break }
      escape = .outside
      if LineSplitter.movesCursorAway(byte, number: number) { return .record(.carriageReturn) }
    case (.characterSet, _):
      escape = .outside
    // In the remaining cases, `byte` comes directly after an escape byte.
    case (_, UInt8(ascii: "[")):
      escape = .controlSequence(number: 0)
    case (_, UInt8(ascii: "8")):
      // This puts the cursor back where `ESC 7` saved it.
      escape = .outside
      return .record(.carriageReturn)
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

  /// Whether the control sequence that ends with `finalByte` leaves what has been printed.
  private static func movesCursorAway(_ finalByte: UInt8, number: Int) -> Bool {
    // A move to a later column is a way to align the rest of the same line.
    if finalByte == UInt8(ascii: "G") { return number <= 1 }
    // These move up, down, left, to the next row, to the previous row, to any place (two forms),
    // and to the saved place.
    return finalByte.isOne(of: "ABDEFHfu")
  }
}
