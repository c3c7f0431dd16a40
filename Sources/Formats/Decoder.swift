import Model
import System

/// Turns one stream of bytes into events. The events are the same however the stream is split.
///
/// `LineSplitter` cuts the stream into records. Each record that is not blank goes to the first
/// of these readers that takes it, and `Format` says which of them take part:
///
///     Reader                          Example                     Event
///     1. A block of dialog's gauge    XXX                         none until the block closes
///     2. A command                    @title Update               title "Update"
///     3. A bare number                42                          progress 0.42
///     4. The tools                    bmaptool: info: 6% copied   progress 0.06
///     5. The rest of `LineTable`      3/8 Writing                 progress 0.375 and "Writing"
///     6. The log                      Hello                       log "Hello", if it is wanted
///
/// The order matters. The table would read xz's `12.4 % 0.4 MiB / 1.1 MiB = 0.306` as a percentage
/// with a message, so the tools are asked before it.
///
/// Many tools print a CR before each record rather than after it, so a record does not end until
/// the next one begins. To show such a record without delay, the decoder also offers the unfinished
/// line to the tools whenever its input runs out.
package struct Decoder {
  /// The most characters of an unknown command that are quoted in a refusal.
  private static let quotedLength = 60
  /// The most bytes that one character takes in UTF-8.
  private static let longestCharacter = 4

  /// Whether `refuse` is also told of each line that starts with `@` but is not a command.
  package var complainsOfUnknownCommands = false
  private let format: Format
  private let table: LineTable
  private let reportsOtherLines: Bool
  private let refuse: (String) -> Void
  private var splitter = LineSplitter()
  private var tools: ToolReader
  private var gauge = Gauge()
  private var terminal = TerminalProgress()
  /// What the tools made of the current record before it ended. A record is taken only once.
  private var earlyOutcome = ToolReader.Outcome.notTaken

  /// Creates a decoder for one stream.
  ///
  /// - Parameters:
  ///   - format: The kinds of line that count.
  ///   - total: The whole that bare numbers and byte counts are a part of, if it is known.
  ///   - isFIFO: Whether the stream is a FIFO, on which `QUIT` and `exit` are obeyed.
  ///   - reportsOtherLines: Whether each line that no reader takes gives a `log` event.
  ///   - refuse: Called with a message for each line that is past a limit.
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

  /// Whether a line can be a command or an outcome, rather than only a value that the next line
  /// replaces. No line of such a stream may be skipped.
  var readsScriptLines: Bool { format.lines != .none || format.readsGauge }

  /// Decodes the next bytes of the stream, and calls `emit` with each event.
  package mutating func feed(_ bytes: ArraySlice<UInt8>, emit: (Event) -> Void) {
    var rest = bytes
    while true {
      // While the marks of a tally are being counted, the tools must see every single byte.
      if !tools.isCountingMarks {
        let plainCount = splitter.pushPlain(rest)
        rest = rest[(rest.startIndex + plainCount)...]
      }
      guard let byte = rest.first else { break }
      rest = rest[(rest.startIndex + 1)...]
      if tools.isCountingMarks { tools.countMark(byte, emit: emit) }
      switch splitter.push(byte) {
      case .nothing:
        break
      case .record(let ending):
        endRecord(ending, emit: emit)
      case .osc:
        // A split just before the escape would have the text before it read first. Doing the same
        // here keeps the order of events independent of splits.
        offerUnfinishedLine(emit: emit)
        if format.readsEscapes { terminal.read(splitter.oscText, emit: emit) }
      }
    }
    offerUnfinishedLine(emit: emit)
  }

  /// Reads the unfinished line as a whole one, because its writer has closed. More input may
  /// follow.
  package mutating func endLine(emit: (Event) -> Void) {
    endRecord(.newline, emit: emit)
  }

  /// Reads whatever is still unfinished, because the stream has ended.
  package mutating func endInput(emit: (Event) -> Void) {
    endLine(emit: emit)
    gauge.close(emit: emit)
  }

  /// Drops the unfinished line, because the rest of it will never come.
  package mutating func dropLine() {
    splitter = LineSplitter()
    earlyOutcome = .notTaken
  }

  /// Lets the tools read the current line before it has ended.
  private mutating func offerUnfinishedLine(emit: (Event) -> Void) {
    guard splitter.hasPartialLine, earlyOutcome == .notTaken, !gauge.isOpen else { return }
    let record = splitter.record(ending: .unfinished)
    var line = record.line
    line.skipSpaces()
    if !isCommand(line) { earlyOutcome = tools.read(record, emit: emit) }
  }

  private mutating func endRecord(_ ending: Record.Ending, emit: (Event) -> Void) {
    if splitter.hasPartialLine { read(splitter.record(ending: ending), emit: emit) }
    splitter.proceed(after: ending)
    earlyOutcome = .notTaken
  }

  /// Offers a finished record to the readers, in the order that the type's comment gives.
  private mutating func read(_ record: Record, emit: (Event) -> Void) {
    var line = record.line
    line.trim()
    guard !line.isAtEnd else { return }
    // A backspace ends a record in the middle of its line. Only the tools read such a record.
    let isWholeLine = record.ending != .backspace
    // A wrapped command's lines are not meant for vitrine, so their length is no fault.
    if record.isCut && isWholeLine && format.lines != .none {
      refuse("a line is longer than \(Limits.lineBytes) bytes; the rest of it is dropped")
    }

    if isWholeLine && format.readsGauge {
      if gauge.take(line, emit: emit) { return }
    }
    if isCommand(line) {
      if isWholeLine { readCommand(line, emit: emit) }
    } else if isBareNumber(line) {
      // Most fast streams are bare numbers. They bypass the tools, since a tool that prints a bare
      // number means the same by it as the table does.
      guard isWholeLine, !record.isCut, let event = table.readValue(line) else { return }
      tools.noteScriptLine()
      emit(event)
    } else if !gauge.isOpen {
      readWithToolsOrTable(record, trimmed: line, emit: emit)
    }
  }

  private func isCommand(_ line: Cursor) -> Bool {
    format.lines == .all && line.next == UInt8(ascii: "@")
  }

  /// Whether the trimmed line is a number and nothing else, in a format that reads such lines.
  @inline(__always)
  private func isBareNumber(_ line: Cursor) -> Bool {
    guard format.lines == .all || format.lines == .numbers, !line.last.isLetter else {
      return false
    }
    var rest = line
    return rest.number() != nil && rest.isAtEnd
  }

  /// Offers a record to the tools, then to the table, and then to the log.
  private mutating func readWithToolsOrTable(
    _ record: Record, trimmed line: Cursor, emit: (Event) -> Void
  ) {
    let isWholeLine = record.ending != .backspace
    var outcome = earlyOutcome
    if outcome == .notTaken { outcome = tools.read(record, emit: emit) }
    switch outcome {
    case .taken:
      readSecondDDRecord(in: record, emit: emit)
    case .takenInPart:
      // The value has been emitted, so the table's event is news only if it has a message.
      guard isWholeLine, let event = readTable(line) else { return }
      if case .progress(_, .some) = event { emit(event) }
    case .notTaken:
      guard isWholeLine else { return }
      if let event = readTable(line) {
        emit(event)
      } else {
        reportOtherLine(line, emit: emit)
      }
    }
  }

  /// Reads dd's closing record where dd has printed it directly after the previous record, with
  /// nothing between the two.
  private mutating func readSecondDDRecord(in record: Record, emit: (Event) -> Void) {
    var second = record
    guard second.line.ddRecord() != nil, second.line.next.isDigit else { return }
    _ = tools.read(second, emit: emit)
  }

  /// Reads a trimmed line that starts with `@`.
  private mutating func readCommand(_ line: Cursor, emit: (Event) -> Void) {
    guard let event = LineTable.readCommand(line) else {
      refuseCommand(line)
      reportOtherLine(line, emit: emit)
      return
    }
    if line.count > Limits.textBytes { refuseCutText(of: event) }
    switch event {
    case .enter, .reset: tools.forget()
    default: break
    }
    tools.noteScriptLine()
    emit(event)
  }

  /// Says why a line that starts with `@` gave no event.
  private func refuseCommand(_ line: Cursor) {
    if LineTable.isOverlongInfo(line) {
      refuse("an @info row is longer than \(Limits.infoRow) bytes, and is left out")
    } else if complainsOfUnknownCommands {
      let quoted = (line.text ?? "").abridged(to: Decoder.quotedLength)
      refuse("'\(quoted)' is not a line that vitrine knows")
    }
  }

  /// Returns the table's event for a trimmed line that is not a command, or nil if it has none.
  private mutating func readTable(_ line: Cursor) -> Event? {
    let event: Event? =
      switch format.lines {
      case .psplash: table.readPsplash(line)
      case .all where !tools.isListingFiles: table.read(line)
      default: nil
      }
    guard let event else { return nil }
    if line.count > Limits.textBytes { refuseCutText(of: event) }
    tools.expectsTextAfterValue = line.last != UInt8(ascii: "%")
    return event
  }

  /// Warns if the event's text is so long that it may have been cut.
  private func refuseCutText(of event: Event) {
    // Text is cut between characters, so a cut text can be a little shorter than the limit.
    let length = event.text?.utf8.count ?? 0
    guard length > Limits.textBytes - Decoder.longestCharacter else { return }
    refuse("a text has reached its limit of \(Limits.textBytes) bytes; any more is cut")
  }

  /// Handles a line that no reader has taken.
  private mutating func reportOtherLine(_ line: Cursor, emit: (Event) -> Void) {
    tools.expectsTextAfterValue = false
    if reportsOtherLines { emit(.log(String(displayable: line.rest, limit: Limits.logLine))) }
  }
}
