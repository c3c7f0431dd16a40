import Model

/// Offers records to the tools, keeps each tool's memory, and turns their readings into events.
struct ToolReader {
  /// What the tools made of a record.
  enum Outcome: Equatable {
    case notTaken
    case taken
    /// A tool took a percentage from the start of the record. The table may still find a message
    /// after that percentage.
    case takenInPart
    /// A tool took the line up to this index, where another record may start.
    case takenUpTo(Int)
    /// The line is neither progress nor a script's line.
    case ordinary
  }

  /// Whether the lines that no tool takes are probably names of files, which the table must not
  /// read as progress.
  private(set) var isListingFiles = false
  /// Whether the last record had more text after its value. If so, a redrawn `42%` is probably
  /// only the start of its line, and is not taken early.
  var expectsTextAfterValue = false

  /// This is nil once the tools have been loaded.
  private var unloaded: Format?
  private var tools: [Tool] = []
  private let table: LineTable
  /// For each tool, whether it is the one that the format names.
  private var isNamed: [Bool] = []
  /// A tool is alert in this filter if it is named, or was announced when it was last asked.
  private var filter = ToolFilter([], readsScriptLines: true)
  /// There is one memory for each program.
  private var memories: [ToolMemory] = []
  /// For each tool, the index of its program's memory.
  private var memoryIndices: [Int] = []
  /// The index of the tool that gave the last reading.
  private var current: Int?
  /// The row of marks that the current tool is printing, if there is one.
  private var tally: Tally?

  init(_ format: Format, table: LineTable) {
    unloaded = format
    self.table = table
  }

  private mutating func load(_ format: Format) {
    unloaded = nil
    let list = format.tools()
    tools = list.tools
    isNamed = tools.map { $0.name == format.namedTool }
    memories = [ToolMemory](repeating: ToolMemory(), count: list.programCount)
    memoryIndices = list.programIndices
    filter = list.filter
    filter.readsScriptLines = format.lines == .all
    for index in tools.indices where isNamed[index] { filter.setAlert(true, forTool: index) }
  }

  /// Whether no record has been offered to the tools yet.
  var isUnloaded: Bool { unloaded != nil }

  /// Whether a tally is under way, so that each byte must be passed to `countMark`.
  var isCountingMarks: Bool { tally != nil }

  /// Clears every tool's memory, as a new step or a reset requires.
  mutating func forget() {
    for index in memories.indices { memories[index] = ToolMemory() }
    current = nil
    tally = nil
  }

  /// Notes that a line has come which only a script would write.
  mutating func noteScriptLine() {
    isListingFiles = false
    expectsTextAfterValue = true
  }

  /// Offers a record to one tool after another until one takes it. The current tool is asked
  /// first, and then the others in the order of their list.
  mutating func read(_ record: Record, emit: (Event) -> Void) -> Outcome {
    if let unloaded { load(unloaded) }
    var search = filter.search(for: record)
    if let current, filter.admitsWhateverTheStart(tool: current, in: search) {
      let outcome = offer(record, to: current, emit: emit)
      if outcome != .notTaken { return outcome }
    }
    while let index = filter.nextCandidate(in: &search) {
      if index == current { continue }
      let outcome = offer(record, to: index, emit: emit)
      if outcome != .notTaken { return outcome }
    }
    return .notTaken
  }

  /// Takes one byte while a tally is under way, and emits the new progress if the byte is a mark.
  ///
  /// Any other byte ends the tally, except for backspaces and line feeds before the first mark, and
  /// the lines of the tool's own log.
  mutating func countMark(_ byte: UInt8, emit: (Event) -> Void) {
    guard var tally, let current else { return }
    if tally.isInLogLine || byte == tally.startOfLogLine {
      self.tally?.isInLogLine = byte != ControlByte.lineFeed
      return
    }
    guard byte == tally.mark, tally.seen < tally.total else {
      let movesToRow = byte == ControlByte.backspace || byte == ControlByte.lineFeed
      if tally.seen > 0 || !movesToRow { self.tally = nil }
      return
    }
    tally.seen += 1
    self.tally = tally
    let value = Double(tally.seen) / Double(tally.total)
    if let event = event(for: .phase(value, tally.part), from: current) { emit(event) }
  }

  /// Offers a record to one tool, and emits the event of its reading.
  private mutating func offer(_ record: Record, to index: Int, emit: (Event) -> Void) -> Outcome {
    guard record.ending != .unfinished || tools[index].takesEarly else { return .notTaken }
    guard let reading = reading(of: record, by: index) else { return .notTaken }
    var outcome = Outcome.taken
    switch reading {
    case .chatter:
      return .taken
    case .ordinary:
      return .ordinary
    case .leadingValue:
      if expectsTextAfterValue { return .notTaken }
      outcome = .takenInPart
    default:
      expectsTextAfterValue = true
    }
    let own = memoryIndices[index]
    if let end = memories[own].startOfNextRecord {
      outcome = .takenUpTo(end)
      memories[own].startOfNextRecord = nil
    }
    if let previous = current.map({ memoryIndices[$0] }), previous != own {
      memories[previous] = ToolMemory()
    }
    current = index
    if let event = event(for: reading, from: index) { emit(event) }
    return outcome
  }

  /// Lets one tool read a record, and acts on what the tool has noted in its memory.
  private mutating func reading(of record: Record, by index: Int) -> Reading? {
    let own = memoryIndices[index]
    memories[own].isNamed = isNamed[index]
    memories[own].isCurrent = index == current
    let reading = tools[index].read(record, &memories[own])
    filter.setAlert(isNamed[index] || memories[own].isAnnounced, forTool: index)
    if let listsFiles = memories[own].listsFiles {
      isListingFiles = listsFiles
      memories[own].listsFiles = nil
    }
    return reading
  }

  /// Returns the event for a reading of the tool at `index`, or nil if the reading is chatter.
  private mutating func event(for reading: Reading, from index: Int) -> Event? {
    switch reading {
    case .value(let value, let bytes):
      return .progress(Position(value, bytes: bytes.map { Int64(count: $0) }))
    case .leadingValue(let value):
      return .progress(Position(value))
    case .phase(let value, let part, let text):
      let share = memories[memoryIndices[index]].advance(to: value, in: part)
      return .progress(Position(value, share: share), text)
    case .bytes(let count):
      guard let total = table.total else { return .amount(Int64(count: count)) }
      return Event(bytes: count, of: total)
    case .count(let count, let ownWhole):
      let whole = table.total ?? ownWhole
      return whole > 0 ? .progress(Position(count / whole)) : nil
    case .number(let number):
      return table.event(forBare: number)
    case .tally(let started):
      tally = started
      return event(for: .phase(0, started.part), from: index)
    case .event(let event):
      return event
    case .chatter, .ordinary:
      return nil
    }
  }
}
