import Model

/// Reads the blocks of `dialog --gauge`. A block is a line `XXX`, a percentage, some lines of text,
/// and another `XXX`.
struct Gauge {
  /// A block closes after this many lines, so that a stray `XXX` cannot swallow all later input.
  private static let mostLines = 16

  /// How many lines the open block has so far, or nil outside a block.
  private var lineCount: Int?
  private var percent: Double?
  /// The block's lines of text, joined with spaces.
  private var message: [UInt8] = []

  var isOpen: Bool { lineCount != nil }

  /// Takes a trimmed line if it belongs to a block, and returns whether it did. A block's event is
  /// emitted when the block closes.
  mutating func take(_ line: Cursor, emit: (Event) -> Void) -> Bool {
    let isFence = line.count == 3 && line.starts(with: "XXX")
    guard let count = lineCount else {
      if isFence { lineCount = 0 }
      return isFence
    }
    if isFence || count >= Gauge.mostLines {
      close(emit: emit)
      return isFence
    }
    var figure = line
    if percent == nil, let number = figure.number(), figure.isAtEnd {
      percent = number
    } else {
      appendToMessage(line)
    }
    lineCount = count + 1
    return true
  }

  /// Ends the open block, if there is one, and emits what it held.
  mutating func close(emit: (Event) -> Void) {
    let text = Cursor.text(of: message)
    if let percent {
      emit(.progress(Position(percent / 100), text))
    } else if let text {
      emit(.message(text))
    }
    self = Gauge()
  }

  private mutating func appendToMessage(_ line: Cursor) {
    let space = UInt8(ascii: " ")
    var line = line
    if !message.isEmpty { message.append(space) }
    while !line.isAtEnd && message.count < Limits.textBytes {
      // dialog reads a backslash and an n as a line break.
      if line.take("\\n") {
        message.append(space)
      } else if line.take("\\Z") {
        // With --colors, these two and one more character set a colour or a style.
        if !line.isAtEnd { line.advance() }
      } else {
        message.append(line.next)
        line.advance()
      }
    }
  }
}
