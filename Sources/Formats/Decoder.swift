import Model
import System

/// Turns one stream of bytes into events, the same ones wherever the stream is split.
package struct Decoder {
  /// Whether `refuse` is also told of a line that starts with `@` and is no command.
  package var complainsOfUnknownCommands = false
  private let format: Format
  private let table: LineTable
  private let reportsOtherLines: Bool
  private let refuse: (String) -> Void
  private var splitter = LineSplitter()
  private var tools: ToolReader
  private var gauge = Gauge()
  private var terminal = TerminalProgress()
  /// What a tool made of the present record before it ended.
  private var early = ToolReader.Outcome.none

  /// `total` is what bare numbers and byte counts are a part of. `reportsOtherLines` gives a
  /// `log` event for each line that means nothing. `refuse` is told of each line that is past a
  /// limit.
  package init(
    format: Format = .auto, total: Double? = nil, isFIFO: Bool = false,
    reportsOtherLines: Bool = false, refuse: @escaping (String) -> Void = { _ in }
  ) {
    self.format = format
    self.reportsOtherLines = reportsOtherLines
    self.refuse = refuse
    table = LineTable(total: total, obeysQuit: isFIFO || format.lines == .psplash)
    tools = ToolReader(format, table: table)
  }

  /// Whether a line can be an order or an outcome, and not only a passing value.
  var readsScriptLines: Bool { format.lines != .none || format.readsGauge }

  package mutating func feed(_ bytes: ArraySlice<UInt8>, emit: (Event) -> Void) {
    var rest = bytes
    while true {
      if tools.tally == nil { rest = rest[(rest.startIndex + splitter.pushPlain(rest))...] }
      guard let byte = rest.first else { break }
      rest = rest[(rest.startIndex + 1)...]
      if tools.tally != nil { tools.count(byte, emit: emit) }
      switch splitter.push(byte) {
      case .nothing: break
      case .record(let ending): endRecord(ending, emit: emit)
      case .command:
        // What came before the escape must not be read after it only because of a split.
        offerEarly(emit: emit)
        if format.readsEscapes { terminal.read(splitter.command, emit: emit) }
      }
    }
    offerEarly(emit: emit)
  }

  /// A writer closed: what is left is a whole line. More input may follow.
  package mutating func endLine(emit: (Event) -> Void) { endRecord(.newline, emit: emit) }

  package mutating func endInput(emit: (Event) -> Void) {
    endLine(emit: emit)
    gauge.close(emit: emit)
  }

  /// Drops the unfinished line, whose rest will never come.
  package mutating func dropLine() {
    splitter = LineSplitter()
    early = .none
  }

  private mutating func offerEarly(emit: (Event) -> Void) {
    guard splitter.hasPartialLine, early == .none, !gauge.isOpen else { return }
    let record = splitter.record(ending: .none)
    var line = record.line
    line.skipSpaces()
    if !isCommand(line) { early = tools.read(record, emit: emit) }
  }

  private func isCommand(_ line: Cursor) -> Bool {
    format.lines == .all && line.next == UInt8(ascii: "@")
  }

  private mutating func endRecord(_ ending: Record.Ending, emit: (Event) -> Void) {
    if splitter.hasPartialLine { read(splitter.record(ending: ending), emit: emit) }
    splitter.proceed(after: ending)
    early = .none
  }

  private mutating func read(_ record: Record, emit: (Event) -> Void) {
    var line = record.line
    line.trim()
    guard !line.isAtEnd else { return }
    let isWhole = record.ending != .backspace
    // A wrapped command's lines are its own affair.
    if record.isCut && isWhole && format.lines != .none {
      refuse("a line is longer than \(Limits.line) bytes; the rest of it is dropped")
    }
    if isWhole && format.readsGauge && gauge.take(line, emit: emit) { return }
    if isCommand(line) { return isWhole ? readCommand(line, emit: emit) : () }

    // No tool prints a bare number but as the table reads it, and most fast streams are those.
    var number = line
    if !line.last.isLetter && number.number() != nil && number.isAtEnd
      && (format.lines == .all || format.lines == .numbers)
    {
      guard isWhole, !record.isCut, let event = table.readValue(line) else { return }
      tools.noteScriptLine()
      return emit(event)
    }

    guard !gauge.isOpen else { return }
    switch early == .none ? tools.read(record, emit: emit) : early {
    case .taken: readGluedRecord(record, emit: emit)
    case .takenInPart:
      if isWhole, case .progress(let value, let text?)? = readTable(line) {
        emit(.progress(value, text))
      }
    case .none:
      guard isWhole else { return }
      if let event = readTable(line) { emit(event) } else { report(line, emit: emit) }
    }
  }

  /// dd runs its closing record on from the last, with nothing between them.
  private mutating func readGluedRecord(_ record: Record, emit: (Event) -> Void) {
    var second = record
    if second.line.ddRecord() != nil && second.line.next.isDigit {
      _ = tools.read(second, emit: emit)
    }
  }

  private mutating func readCommand(_ line: Cursor, emit: (Event) -> Void) {
    guard let event = LineTable.readCommand(line) else {
      if LineTable.isOverlongInfo(line) {
        refuse("an @info row is longer than \(Limits.infoRow) bytes, and is left out")
      } else if complainsOfUnknownCommands {
        refuse("'\((line.text ?? "").abridged(to: 60))' is not a line that vitrine knows")
      }
      return report(line, emit: emit)
    }
    if line.count > Limits.text { checkText(of: event) }
    switch event {
    case .enter, .reset: tools.forget()
    default: break
    }
    tools.noteScriptLine()
    emit(event)
  }

  private mutating func readTable(_ line: Cursor) -> Event? {
    let event: Event? =
      switch format.lines {
      case .psplash: table.readPsplash(line)
      case .all where !tools.isListingFiles: table.read(line)
      default: nil
      }
    guard let event else { return nil }
    if line.count > Limits.text { checkText(of: event) }
    tools.expectsSequel = line.last != UInt8(ascii: "%")
    return event
  }

  private func checkText(of event: Event) {
    // A cut falls between characters, of up to four bytes.
    guard event.text?.utf8.count ?? 0 > Limits.text - 4 else { return }
    refuse("a text has reached its limit of \(Limits.text) bytes; any more is cut")
  }

  private mutating func report(_ line: Cursor, emit: (Event) -> Void) {
    tools.expectsSequel = false
    if reportsOtherLines { emit(.log(String(displayable: line.rest, limit: Limits.logLine))) }
  }
}
