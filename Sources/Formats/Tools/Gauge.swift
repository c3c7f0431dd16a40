import Model

/// The blocks of `dialog --gauge`: `XXX`, a percentage, lines of text, `XXX`.
struct Gauge {
  /// A stray `XXX` must not swallow the rest of the input.
  private static let mostLines = 16

  private var lines: Int?
  private var percent: Double?
  private var words: [UInt8] = []

  var isOpen: Bool { lines != nil }

  /// Whether the trimmed line belongs to a block. Its event comes when the block closes.
  mutating func take(_ line: Cursor, emit: (Event) -> Void) -> Bool {
    var line = line
    let isFence = line.count == 3 && line.starts(with: "XXX")
    guard let count = lines else {
      if isFence { lines = 0 }
      return isFence
    }
    var figure = line
    if isFence || count >= Gauge.mostLines {
      close(emit: emit)
      return isFence
    } else if percent == nil, let number = figure.number(), figure.isAtEnd {
      percent = number
    } else {
      if !words.isEmpty { words.append(32) }
      while !line.isAtEnd && words.count < Limits.text {
        // dialog reads these two characters as a line break.
        let isBreak = line.take("\\n")
        words.append(isBreak ? 32 : line.next)
        if !isBreak { line.advance() }
      }
    }
    lines = count + 1
    return true
  }

  mutating func close(emit: (Event) -> Void) {
    let text = Cursor(words).text
    if let percent {
      emit(.progress(Position(percent / 100), text))
    } else if let text {
      emit(.message(text))
    }
    self = Gauge()
  }
}
