import System

extension Tool {
  /// Reads dd's byte count, in any language.
  ///
  ///     458752 bytes (459 kB, 448 KiB) copied, 1 s, 415 kB/s
  static let dd = Tool(name: .dd, needs: "/", starts: .digitOrNonASCII, takesEarly: true) {
    record, _ in
    var line = record.line
    return line.ddRecord().map { .bytes($0) }
  }

  /// Recognises dd's closing statistics, which are not progress.
  ///
  ///     48+0 records in
  static let ddRecords = Tool(name: .dd, needs: "+", starts: .digitOrNonASCII) { record, _ in
    var line = record.line
    line.skipNonASCIIWord()
    guard line.ratio(separator: "+") != nil, line.take(" ") else { return nil }
    return .chatter
  }
}

extension Cursor {
  /// Reads to the end of one record of dd, in any language, and returns its byte count. The cursor
  /// may have moved even if the result is nil.
  mutating func ddRecord() -> Double? {
    let noBreakSpace: StaticString = "\u{A0}"
    skipNonASCIIWord()
    guard let bytes = integer(), take(" ") || take(noBreakSpace), next.isLetter else { return nil }
    // Pass over the rounded sizes, up to and including the elapsed time.
    repeat {
      skip { !$0.isDigit }
      guard decimal() != nil else { return nil }
    } while !takeUnitOfElapsedTime()
    // The rate ends the record with "/s", or with the same in Cyrillic.
    guard skip(past: "/"), take("s") || take("с") else { return nil }
    return bytes
  }

  /// Takes the unit of seconds and the comma after it. The comma may be full-width, and the unit
  /// may be Cyrillic or a whole word.
  private mutating func takeUnitOfElapsedTime() -> Bool {
    take(" s,") || take(" s，") || take(" с,") || take(" seconds,")
  }

  /// Skips the word that comes before dd's figures in some languages.
  fileprivate mutating func skipNonASCIIWord() {
    let length = skip { $0.isNonASCII }
    if length > 0 { skipSpaces() }
  }
}
