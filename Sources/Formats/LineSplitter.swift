import Model

/// A line, or as much of one as has arrived.
struct Record {
  enum Ending {
    case newline
    case carriageReturn
    case backspace
    case none
  }

  var line: Cursor
  var ending: Ending
  /// It began with a CR, as a line does that a tool draws over and over.
  var isRedrawn: Bool
  /// Backspaces took some of it back.
  var isEdited: Bool
  /// It was longer than `Limits.line`.
  var isCut: Bool

  /// Whether `cursor` is at the end for good, and not just for now.
  func ends(at cursor: Cursor) -> Bool {
    var rest = cursor
    rest.skipSpaces()
    return ending != .none && rest.isAtEnd
  }
}

/// Cuts a byte stream into lines and takes terminal escapes out, in bounded memory.
struct LineSplitter {
  enum Found {
    case nothing
    /// Look at `record(ending:)`, then call `proceed(after:)`.
    case record(Record.Ending)
    /// An operating system command, the kind of escape that OSC 9;4 is, stands in `command`.
    case command
  }

  private enum Escape {
    case none
    case started
    case controlSequence
    case command
    case commandEnding
    case charset
  }

  private var line: [UInt8] = []
  private(set) var command: [UInt8] = []
  private var escape = Escape.none
  private var isRedrawn = false
  private var isEdited = false
  private var isCut = false
  private var isErasing = false

  var hasPartialLine: Bool { !line.isEmpty }

  /// Takes the ordinary bytes that `bytes` starts with, all at once, and returns how many.
  @_optimize(speed)
  mutating func pushPlain(_ bytes: ArraySlice<UInt8>) -> Int {
    guard escape == .none else { return 0 }
    return bytes.withUnsafeBufferPointer { all in
      var count = 0
      while count < all.count && all[count] >= 32 { count &+= 1 }
      guard count > 0 else { return 0 }
      let kept = min(count, Limits.line - line.count)
      line.append(contentsOf: UnsafeBufferPointer(rebasing: all[..<kept]))
      isCut = isCut || (kept < count && all[kept..<count].contains { !$0.isSpace })
      isErasing = false
      return count
    }
  }

  mutating func push(_ byte: UInt8) -> Found {
    guard byte >= 32, escape == .none else { return pushSpecial(byte) }
    append(byte)
    return .nothing
  }

  @inline(__always)
  private mutating func append(_ byte: UInt8) {
    isErasing = false
    if line.count < Limits.line { line.append(byte) } else { isCut = isCut || !byte.isSpace }
  }

  private mutating func pushSpecial(_ byte: UInt8) -> Found {
    switch byte {
    case 0, 10, 13:
      // Binary junk that looks like the start of an escape must not swallow later lines.
      escape = .none
      return .record(byte == 13 ? .carriageReturn : .newline)
    case 27: escape = escape == .command ? .commandEnding : .started
    case _ where escape != .none: return continueEscape(byte)
    case 8:
      if !isErasing { return .record(.backspace) }
      _ = line.popLast()
    // e2fsck brackets its bar with these two.
    case 1, 2: break
    default: append(byte)
    }
    return .nothing
  }

  private mutating func continueEscape(_ byte: UInt8) -> Found {
    switch (escape, Unicode.Scalar(byte)) {
    case (.command, "\u{7}"), (.commandEnding, "\\"):
      escape = .none
      return .command
    case (.command, _): if command.count < 32 { command.append(byte) }
    case (.controlSequence, _): if byte >= 0x40 { escape = .none }
    case (.charset, _): escape = .none
    case (_, "["): escape = .controlSequence
    case (_, "]"):
      escape = .command
      command.removeAll(keepingCapacity: true)
    case (_, "("), (_, ")"): escape = .charset
    default: escape = .none
    }
    return .nothing
  }

  func record(ending: Record.Ending) -> Record {
    var cursor = Cursor(line)
    cursor.take("\u{FEFF}")
    return Record(
      line: cursor, ending: ending, isRedrawn: isRedrawn, isEdited: isEdited, isCut: isCut)
  }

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
}
