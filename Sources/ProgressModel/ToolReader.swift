/// Offers records to the tools' decoders, and turns what they read into events.
struct ToolReader {
  enum Outcome {
    case none, taken
    /// A percentage was taken from its start, and the table may have the rest.
    case takenInPart
  }

  private let tools: [Tool]
  private let table: LineTable
  private let isNamed: [Bool]
  private var memories: [ToolMemory]
  /// The one that gave the last reading.
  private var current: Int?
  private(set) var tally: (mark: UInt8, done: Int, count: Int, part: ClosedRange<Double>)?
  /// The last record went on after its figure, so a redrawn `42%` is likely not whole yet.
  var expectsSequel = false

  init(_ format: Format, table: LineTable) {
    (tools, self.table) = (format.tools, table)
    isNamed = tools.map { $0.name == format.namedTool }
    memories = tools.map { _ in ToolMemory() }
  }

  /// Whether other lines are likely names of files.
  private(set) var isListingFiles = false

  mutating func forget() {
    for index in memories.indices { memories[index] = ToolMemory() }
    (current, tally) = (nil, nil)
  }

  /// A line came that only a script would write.
  mutating func noteScriptLine() {
    (isListingFiles, expectsSequel) = (false, true)
  }

  mutating func read(_ record: Record, emit: (Event) -> Void) -> Outcome {
    var present: (low: UInt64, high: UInt64) = (0, 0)
    for byte in record.line.rest {
      if byte < 64 {
        present.low |= 1 &<< UInt64(byte)
      } else if byte < 128 {
        present.high |= 1 &<< UInt64(byte)
      }
    }
    // The tool last seen comes first.
    for turn in (current == nil ? 0 : -1)..<tools.count where turn != current {
      let index = turn < 0 ? current ?? 0 : turn
      if record.ending == .none && !tools[index].takesEarly { continue }
      if let needed = tools[index].needs?.value,
        (needed < 64 ? present.low : present.high) &>> UInt64(needed) & 1 == 0
      {
        continue
      }
      (memories[index].isNamed, memories[index].isCurrent) = (isNamed[index], index == current)
      let found = tools[index].read(record, &memories[index])
      if let lists = memories[index].listsFiles {
        (isListingFiles, memories[index].listsFiles) = (lists, nil)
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
