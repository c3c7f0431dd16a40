import System

/// The shape of a tool's record, written as the record itself with fields in angle brackets.
///
/// For example, `Progress <done> of <whole><end>` matches `Progress 262144 of 2500681`.
///
/// A space matches any run of spaces, and every other character matches itself. A field that holds
/// a number may have spaces before it. Unless the shape ends with `<end>`, the line may go on.
struct LineShape {
  enum Field: String {
    /// A number from 0 to 100, without its percent sign.
    case percent
    /// How many bytes are done, and of how many. Both may have a unit, as `1.5 MiB` has.
    case done
    case whole
    /// How many of anything else are done, and of how many.
    case count
    case total
    /// A time such as `00:01:02.50`, which becomes the count in seconds.
    case seconds
    /// Which of several equal steps is under way, and how many there are.
    case step
    case steps

    // The remaining fields are only passed over.
    case number
    case size
    /// A time such as `0:07` or `--:--`.
    case clock
    /// Anything up to the next space.
    case word
    /// A drawn bar of at least four characters, which may all be spaces.
    case bar
    /// As little as is needed for the rest of the shape to match.
    case any
    /// Nothing but spaces, up to the end of the record.
    case end
  }

  private enum Piece: Equatable {
    case byte(UInt8)
    case spaces
    case field(Field)
  }

  private static let narrowestBar = 4

  private var pieces: [Piece] = []

  init(_ template: StaticString) {
    var rest = Cursor(
      UnsafeBufferPointer(start: template.utf8Start, count: template.utf8CodeUnitCount))
    while !rest.isAtEnd {
      if rest.skipSpaces() {
        pieces.append(.spaces)
      } else if rest.take("<") {
        let start = rest
        _ = rest.skip(past: ">")
        guard let field = Field(rawValue: String(bytes: start.upTo(rest.index - 1).rest)) else {
          preconditionFailure("a shape names a field that does not exist")
        }
        pieces.append(.field(field))
      } else {
        pieces.append(.byte(rest.next))
        rest.advance()
      }
    }
  }

  /// The bytes that every line of this shape contains.
  var neededBytes: [UInt8] {
    pieces.compactMap { piece in
      guard case .byte(let byte) = piece else { return nil }
      return byte
    }
  }

  var start: Tool.Start {
    switch pieces.first {
    case .byte(let byte): .byte(byte)
    case .field(.percent), .field(.number): .digit
    // A bar of ASCII characters is drawn only on a terminal, where it is redrawn.
    case .field(.bar): .digitOrNonASCII
    default: .anything
    }
  }

  /// Whether a match stays the same however the line goes on. A field at the end might still grow.
  var isClosed: Bool {
    if case .field = pieces.last { false } else { true }
  }

  /// Returns the record's figures, or nil if the record has another shape.
  func match(_ record: Record) -> Figures? {
    var figures = Figures()
    var line = record.line
    if pieces.first != .field(.bar) { line.skipSpaces() }
    var next = 0
    // After a mismatch, only the latest `<any>` is tried with more text, as in a shell's patterns.
    var retry: (piece: Int, line: Cursor)?
    while next < pieces.count {
      let piece = pieces[next]
      next += 1
      if piece == .field(.any) {
        retry = (next, line)
      } else if !take(piece, from: &line, of: record, into: &figures) {
        guard var attempt = retry, attempt.line.skipToNextChance() else { return nil }
        retry = attempt
        next = attempt.piece
        line = attempt.line
      }
    }
    figures.end = line.index
    return figures
  }

  /// The cursor may have moved even if the result is false.
  private func take(
    _ piece: Piece, from line: inout Cursor, of record: Record, into figures: inout Figures
  ) -> Bool {
    switch piece {
    case .byte(let byte):
      guard line.next == byte else { return false }
      line.advance()
      return true
    case .spaces: return line.skipSpaces()
    case .field(.word): return line.skipWord()
    case .field(.bar): return line.skipBar() >= LineShape.narrowestBar
    case .field(.clock): return line.skipClock()
    case .field(.end): return record.ends(at: line)
    case .field(let field):
      line.skipSpaces()
      guard let number = line.number(as: field) else { return false }
      figures.store(number, as: field)
      return true
    }
  }
}

extension Cursor {
  fileprivate mutating func number(as field: LineShape.Field) -> Double? {
    switch field {
    case .done, .whole, .size: size()
    case .seconds: seconds()
    case .percent: decimal().flatMap { $0 <= 100 ? $0 : nil }
    default: decimal()
    }
  }

  /// Returns how many bytes the bar has.
  fileprivate mutating func skipBar() -> Int {
    skip { $0.isNonASCII || $0.isOne(of: " =>#-\\|/") }
  }

  /// Moves on by one byte, or past a whole number or a whole run of spaces. Thus no field starts in
  /// the middle of a number. Returns false at the end of the line.
  fileprivate mutating func skipToNextChance() -> Bool {
    let start = index
    if next.isDigit { _ = decimal() } else { skipSpaces() }
    if index == start { advance() }
    return index > start
  }
}
