import Model

/// Offers records to the tools' decoders, and turns what they read into events.
struct ToolReader {
  enum Outcome {
    case none
    case taken
    /// A percentage was taken from its start, and the table may have the rest.
    case takenInPart
  }

  private let tools: [Tool]
  private let table: LineTable
  private let filter: ToolFilter
  /// Sets of tools, as in `ToolFilter`.
  private let named: UInt32
  private var announced: UInt32 = 0
  private var currentBit: UInt32 { current.map { 1 &<< UInt32(truncatingIfNeeded: $0) } ?? 0 }
  private var memories: [ToolMemory]
  /// The one that gave the last reading.
  private var current: Int?
  private(set) var tally: (mark: UInt8, done: Int, count: Int, part: ClosedRange<Double>)?
  /// The last record went on after its figure, so a redrawn `42%` is likely not whole yet.
  var expectsSequel = false

  init(_ format: Format, table: LineTable) {
    tools = format.tools
    self.table = table
    filter = ToolFilter(tools, readsScriptLines: format.lines == .all)
    named = tools.reversed().reduce(0) { $0 << 1 | ($1.name == format.namedTool ? 1 : 0) }
    memories = tools.map { _ in ToolMemory() }
  }

  /// Whether other lines are likely names of files.
  private(set) var isListingFiles = false

  mutating func forget() {
    for index in memories.indices { memories[index] = ToolMemory() }
    current = nil
    tally = nil
  }

  /// A line came that only a script would write.
  mutating func noteScriptLine() {
    isListingFiles = false
    expectsSequel = true
  }

  mutating func read(_ record: Record, emit: (Event) -> Void) -> Outcome {
    var candidates = filter.candidates(for: record, alert: named | announced | currentBit)
    while candidates != 0 {
      // The tool last seen comes first.
      let index = (candidates & currentBit != 0 ? currentBit : candidates).trailingZeroBitCount
      let bit = UInt32(1) &<< UInt32(truncatingIfNeeded: index)
      candidates ^= bit
      if record.ending == .none && !tools[index].takesEarly { continue }
      memories[index].isNamed = named & bit != 0
      memories[index].isCurrent = index == current
      let found = tools[index].read(record, &memories[index])
      announced = memories[index].isAnnounced ? announced | bit : announced & ~bit
      if let lists = memories[index].listsFiles {
        isListingFiles = lists
        memories[index].listsFiles = nil
      }
      guard let reading = found else { continue }
      if case .leadingValue = reading, expectsSequel { continue }
      if case .chatter = reading { return .taken }
      if let previous = current, previous != index { memories[previous] = ToolMemory() }
      current = index
      if let event = event(for: reading, from: index) { emit(event) }
      if case .leadingValue = reading { return .takenInPart }
      expectsSequel = true
      return .taken
    }
    return .none
  }

  private mutating func event(for reading: Reading, from index: Int) -> Event? {
    switch reading {
    case .value(let value, let bytes):
      return .progress(Position(value, bytes: bytes.map { Int64(count: $0) }))
    case .leadingValue(let value): return .progress(Position(value))
    case .phase(let value, let part, let text):
      return .progress(Position(value, share: memories[index].share(of: value, in: part)), text)
    case .bytes(let count):
      return table.total.map { Event(bytes: count, of: $0) } ?? .amount(Int64(count: count))
    case .number(let number): return table.event(forBare: number)
    case .tally(let mark, let count, let part):
      tally = (mark, 0, count, part)
      return event(for: .phase(0, part), from: index)
    case .event(let event): return event
    case .chatter: return nil
    }
  }

  /// Takes each byte while there is a tally. Anything but its mark, or the rubbing out that comes
  /// before the marks, ends it.
  mutating func count(_ byte: UInt8, emit: (Event) -> Void) {
    guard let (mark, done, count, part) = tally, let current else { return }
    guard byte == mark, done < count else {
      if done > 0 || (byte != 8 && byte != 10) { tally = nil }
      return
    }
    tally?.done = done + 1
    if let event = event(for: .phase(Double(done + 1) / Double(count), part), from: current) {
      emit(event)
    }
  }
}
