/// A line of input without its terminal escapes, or as much of the line as has arrived.
struct Record {
  /// What ended a record.
  enum Ending {
    /// A line feed, or the writer's closing of the stream.
    case newline
    case null
    /// A CR, or an escape that moves the cursor back or to another row.
    case carriageReturn
    /// The first of a run of backspaces. The record is the line as it stood before them.
    case backspace
    /// Nothing has ended the record yet, and more of it may arrive.
    case unfinished
  }

  var line: Cursor
  var ending: Ending
  /// Whether the line came after a CR, as a line does that a tool draws over and over.
  var isRedrawn: Bool
  /// Whether backspaces have erased a part of the line.
  var isEdited: Bool
  /// Whether the line was longer than `Limits.lineBytes`, so that its end is missing.
  var isCut: Bool

  /// Whether the tool draws this line over and over in one place.
  var isDrawnInPlace: Bool { isRedrawn || isEdited || ending == .backspace }

  /// Whether only spaces follow `cursor`, and no more of the record can arrive.
  func ends(at cursor: Cursor) -> Bool {
    var rest = cursor
    rest.skipSpaces()
    return ending != .unfinished && rest.isAtEnd
  }
}
