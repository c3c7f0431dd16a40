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
///     3. The user's pattern           copied 3 of 8 files         progress 0.375
///     4. A bare number                42                          progress 0.42
///     5. The tools                    bmaptool: info: 6% copied   progress 0.06
///     6. The rest of `LineTable`      3/8 Writing                 progress 0.375 and "Writing"
///     7. The log                      Hello                       log "Hello", if it is wanted
///
/// The order matters. The table would read xz's `12.4 % 0.4 MiB / 1.1 MiB = 0.306` as a percentage
/// with a message, so the tools are asked before it.
///
/// Many tools print a CR before each record rather than after it, so a record does not end until
/// the next one begins. To show such a record without delay, the decoder also offers the unfinished
/// line to the tools whenever its input runs out.
package struct Decoder {
  /// A stream that is not meant for vitrine may have any number of lines that start with `@`.
  private static let mostUnknownWords = 8
  /// The most bytes that one character takes in UTF-8.
  private static let longestCharacter = 4

  /// Whether `refuse` is told of every line that starts with `@` but is not a command. Otherwise it
  /// is told only of the first few words that may be slips of the pen.
  package var reportsEveryUnknownCommand = false
  /// This gets each directive, at its place among the events.
  package var obey: (Directive) -> Void = { _ in }
  /// The first line that no reader has taken, and that `refuse` has not been told of.
  package private(set) var firstOtherLine: String?
  private let format: Format
  private let table: LineTable
  private let reportsOtherLines: Bool
  private let refuse: (String) -> Void
  private let obeysQuit: Bool
  private var splitter = LineSplitter()
  private var tools: ToolReader
  private var gauge = Gauge()
  private var terminal = TerminalProgress()
  private let pattern: UserPattern?
  private var psplashMessage = PsplashMessage()
  private var hasSeenOtherEncoding = false
  private var hasSeenExcess = false
  private var unknownWords: [String] = []
  /// What the tools made of the current record before it ended. A record is taken only once.
  private var earlyOutcome = ToolReader.Outcome.notTaken

  /// Creates a decoder for one stream.
  ///
  /// - Parameters:
  ///   - format: The kinds of line that count.
  ///   - total: The whole that bare numbers and byte counts are a part of, if it is known.
  ///   - isFIFO: Whether the stream is a FIFO, on which `QUIT` and `exit` are obeyed.
  ///   - reportsOtherLines: Whether each line that no reader takes gives a `log` event.
  ///   - refuse: Called with a message for each line that is mistaken or past a limit.
  package init(
    format: Format = .auto, total: Double? = nil, isFIFO: Bool = false,
    reportsOtherLines: Bool = false, refuse: @escaping (String) -> Void = { _ in }
  ) {
    self.format = format
    self.reportsOtherLines = reportsOtherLines
    self.refuse = refuse
    obeysQuit = format.lines == .psplash || (isFIFO && format.lines == .all)
    table = LineTable(total: total)
    tools = ToolReader(format, table: table)
    pattern = format.pattern.map { [table] in UserPattern(expression: $0, table: table) }
  }

  var readsScriptLines: Bool { format.readsScriptLines }

  /// Decodes the next bytes of the stream, and calls `emit` with each event.
  package mutating func feed(_ bytes: ArraySlice<UInt8>, emit: (Event) -> Void) {
    bytes.withUnsafeBufferPointer { decode($0, emit: emit) }
    offerUnfinishedLine(emit: emit)
  }

  private mutating func decode(_ bytes: UnsafeBufferPointer<UInt8>, emit: (Event) -> Void) {
    var position = 0
    while true {
      // While the marks of a tally are being counted, the tools must see every single byte.
      if !tools.isCountingMarks {
        let plainCount = splitter.pushPlain(UnsafeBufferPointer(rebasing: bytes[position...]))
        position += plainCount
        if splitter.isFull && plainCount > 0 {
          // If records share the line, reading them makes room for more.
          offerUnfinishedLine(emit: emit)
          continue
        }
      }
      guard position < bytes.count else { return }
      let byte = bytes[position]
      position += 1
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
  }

  /// Reads the unfinished line as a whole one, because its writer has closed. More input may
  /// follow.
  package mutating func endLine(emit: (Event) -> Void) {
    endRecord(.newline, emit: emit)
    psplashMessage.close()
  }

  /// Reads whatever is still unfinished, because the stream has ended.
  package mutating func endInput(emit: (Event) -> Void) {
    endLine(emit: emit)
    gauge.close(emit: emit)
  }

  /// Returns `firstOtherLine`, and starts to look for another.
  package mutating func takeOtherLine() -> String? {
    defer { firstOtherLine = nil }
    return firstOtherLine
  }

  /// Drops the unfinished line, because the rest of it will never come.
  package mutating func dropLine() {
    splitter = LineSplitter()
    earlyOutcome = .notTaken
  }

  /// Lets the tools read the current line before it has ended.
  private mutating func offerUnfinishedLine(emit: (Event) -> Void) {
    guard splitter.hasPartialLine, earlyOutcome == .notTaken, !gauge.isOpen else { return }
    // What backspaces have left so far was read with the record that they ended.
    guard !splitter.isErasing else { return }
    let record = splitter.record(ending: .unfinished)
    var line = record.line
    line.skipSpaces()
    guard !isCommand(line), pattern?.read(line) == nil else { return }
    earlyOutcome = offerToTools(record, emit: emit)
  }

  /// Offers a record to the tools. If others share its line, each is offered in turn, and the
  /// result is that of the line's remainder.
  private mutating func offerToTools(_ record: Record, emit: (Event) -> Void) -> ToolReader.Outcome
  {
    var outcome = tools.read(record, emit: emit)
    while case .takenUpTo(let end) = outcome {
      splitter.dropStart(upTo: end)
      outcome = tools.read(splitter.record(ending: record.ending), emit: emit)
    }
    return outcome
  }

  private mutating func endRecord(_ ending: Record.Ending, emit: (Event) -> Void) {
    if splitter.hasPartialLine { read(splitter.record(ending: ending), emit: emit) }
    splitter.proceed(after: ending)
    earlyOutcome = .notTaken
    if ending == .null { psplashMessage.close() }
  }

  /// Offers a finished record to the readers, in the order that the type's comment gives.
  private mutating func read(_ record: Record, emit: (Event) -> Void) {
    var line = record.line
    line.trim()
    guard !line.isAtEnd else { return }
    // The output of a wrapped command may be any data.
    if readsScriptLines && !record.isCut && record.ending != .backspace { checkEncoding(of: line) }
    // In UTF-16, a NUL would make a value of each digit.
    if hasSeenOtherEncoding && record.ending == .null && line.count <= Decoder.longestCharacter {
      return
    }
    guard !splitter.isRemainder else {
      if earlyOutcome == .notTaken { _ = offerToTools(record, emit: emit) }
      return
    }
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
    } else if let event = readPattern(line) {
      emit(event)
    } else if isBareNumber(line) {
      // Most fast streams are bare numbers. They bypass the tools, since a tool that prints a bare
      // number means the same by it as the table does.
      guard isWholeLine, !record.isCut, let event = table.readValue(line) else { return }
      tools.noteScriptLine()
      if event.isFullBar { checkExcess(in: line) }
      emit(event)
    } else if !gauge.isOpen {
      readWithToolsOrTable(record, trimmed: line, emit: emit)
    }
  }

  @inline(__always)
  private mutating func checkEncoding(of line: Cursor) {
    guard !hasSeenOtherEncoding, line.rest.contains(where: { $0.isNonASCII }),
      String(validating: line.rest, as: UTF8.self) == nil
    else { return }
    hasSeenOtherEncoding = true
    refuse("the input is not UTF-8; convert it, as with 'iconv -f UTF-16' or 'iconv -f CP1252'")
  }

  /// A total such as 1.000 may have been meant as a thousand.
  private mutating func checkExcess(in line: Cursor) {
    var figure = line
    guard !hasSeenExcess, let total = table.total, figure.number() ?? 0 >= 10 * total else {
      return
    }
    hasSeenExcess = true
    refuse("\(line.text ?? "") is far more than the --total of \(total.decimal(places: 3))")
  }

  // The next three functions are inlined, because a call would copy the whole decoder for each line.

  /// A pattern in the settings applies to all input, so it must not cost a script its messages.
  @inline(__always)
  private func readPattern(_ line: Cursor) -> Event? {
    guard let event = pattern?.read(line) else { return nil }
    guard format.lines == .all || format.lines == .psplash else { return event }
    if line.starts(with: "MSG ") { return nil }
    let ownEvent = table.readValue(line)
    return ownEvent?.change == event.change ? ownEvent : event
  }

  @inline(__always)
  private func isCommand(_ line: Cursor) -> Bool {
    format.lines == .all && line.next == UInt8(ascii: "@")
  }

  /// Whether the line is a script's message, with which no tool begins its output.
  @inline(__always)
  private func isMessage(_ line: Cursor) -> Bool {
    var rest = line
    return format.lines == .all && rest.take("#") && rest.take(" ") && rest.next.isLetter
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
    if outcome == .notTaken && !(tools.isUnloaded && isMessage(line)) {
      outcome = offerToTools(record, emit: emit)
    }
    guard !splitter.isRemainder else { return }
    switch outcome {
    case .taken, .takenUpTo:
      readSecondDDRecord(in: record, emit: emit)
    case .ordinary:
      if isWholeLine { reportOtherLine(line, emit: emit) }
    case .takenInPart:
      // The value has been emitted, so the table's event is news only if it has a message.
      guard isWholeLine, let event = readTable(line) else { return }
      if case .work(.progress, .some) = event { emit(event) }
    case .notTaken:
      guard isWholeLine else { return }
      if obeysQuit && !tools.isListingFiles && LineTable.isQuit(line) {
        psplashMessage.close()
        obey(.quit)
      } else if let event = readTable(line) {
        emit(event)
      } else {
        if firstOtherLine == nil { firstOtherLine = line.text }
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
    let command: CommandLines.Command
    do {
      command = try CommandLines.read(line)
    } catch {
      refuseCommand(error)
      if case .badTask = error { emit(.selectTask(id: TaskRouter.refusedID)) }
      reportOtherLine(line, emit: emit)
      return
    }
    switch command {
    case .directive(let directive): obey(directive)
    case .event(let event):
      if line.count > Limits.textBytes { refuseCutText(of: event) }
      if event.turnsToOtherWork { tools.forget() }
      tools.noteScriptLine()
      emit(event)
    }
  }

  /// Says why a line that starts with `@` gave no event.
  private mutating func refuseCommand(_ mistake: CommandLines.Mistake) {
    switch mistake {
    case .badArgument(let explanation), .badTask(let explanation):
      refuse(explanation)
    case .unknown(let word):
      if !reportsEveryUnknownCommand {
        // A diff's `@@` and a package's `@scope/name` are not slips.
        let mayBeSlip = word.utf8.first?.isLetter == true && !word.utf8.contains(UInt8(ascii: "/"))
        guard mayBeSlip, unknownWords.count < Decoder.mostUnknownWords, !unknownWords.contains(word)
        else { return }
        unknownWords.append(word)
      }
      refuse(CommandLines.complaint(about: word))
    }
  }

  /// Returns the table's event for a trimmed line that is not a command, or nil if it has none.
  private mutating func readTable(_ line: Cursor) -> Event? {
    let event: Event? =
      switch format.lines {
      case .psplash: readPsplash(line)
      case .all where !tools.isListingFiles: table.read(line)
      default: nil
      }
    guard let event else { return nil }
    if line.count > Limits.textBytes { refuseCutText(of: event) }
    tools.expectsTextAfterValue = line.last != UInt8(ascii: "%")
    return event
  }

  /// A command acts at once, because some writers never send NUL. Any other line continues a `MSG`.
  private mutating func readPsplash(_ line: Cursor) -> Event? {
    guard let event = table.readPsplash(line) else {
      if line.starts(with: "PROGRESS ") { psplashMessage.close() }
      return psplashMessage.append(line)
    }
    if case .work(.message, let text?) = event {
      psplashMessage.open(with: text)
    } else {
      psplashMessage.close()
    }
    return event
  }

  /// Warns if the event's text is so long that it may have been cut.
  private func refuseCutText(of event: Event) {
    // Text is cut between characters, so a cut text can be a little shorter than the limit.
    let length = event.text?.utf8.count ?? 0
    guard length > Limits.textBytes - Decoder.longestCharacter else { return }
    refuse(Limits.textCut)
  }

  /// Handles a line that no reader has taken.
  private mutating func reportOtherLine(_ line: Cursor, emit: (Event) -> Void) {
    tools.expectsTextAfterValue = false
    if reportsOtherLines { emit(.log(String(displayable: line.rest, limit: Limits.logLine))) }
  }
}

extension Event {
  fileprivate var isFullBar: Bool {
    if case .work(.progress(let position), _) = self { position.share == 1 } else { false }
  }

  /// Whether later values are about other work, so that what a tool has said so far no longer counts.
  fileprivate var turnsToOtherWork: Bool {
    switch self {
    case .work(let change, _): change.sort == .beginning
    case .selectTask, .notice, .reset: true
    case .row, .plan, .begin, .label, .info, .log, .mark, .visibility: false
    }
  }
}
