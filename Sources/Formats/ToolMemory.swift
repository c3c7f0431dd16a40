/// What a tool remembers between records. The memory is cleared when another tool takes over.
struct ToolMemory {
  /// From this share on, a return to the first phase means that the tool has been run again.
  private static let nearlyDone = 0.8
  /// Counting stops at this phase, so that the count cannot overflow.
  private static let lastCountedPhase = 100

  /// Whether the user named the tool in `--format`, or ran it by name. `ToolReader` sets this.
  var isNamed = false
  /// Whether the tool gave the last reading. `ToolReader` sets this.
  var isCurrent = false
  /// Whether the tool has printed a line that opens its run, such as its version. An announced tool
  /// is offered lines however they start.
  var isAnnounced = false
  /// The tool sets this to tell `ToolReader` that other lines are, or are no longer, names of
  /// files. Nil means that there is no change.
  var listsFiles: Bool?
  /// The tool sets this to tell `ToolReader` that another record starts at this index of the line.
  var startOfNextRecord: Int?
  /// The part of the whole job that a heading has given to the values after it.
  var stage: ClosedRange<Double>?
  /// How much there is to do, if an earlier record has said so, and otherwise 0.
  var whole = 0.0
  /// The number of the current phase. Each tool has its own numbering.
  var phase = 0
  /// A hash of the current phase's label, or nil between two phases.
  var labelHash: UInt32?
  /// The part of the whole job that the last reading was in.
  var part = 0.0...1.0
  /// The highest share of the whole job so far.
  var highest = 0.0

  /// Has later values fill `stage`, starting from its lower end.
  mutating func open(_ stage: ClosedRange<Double>) {
    self.stage = stage
    part = stage
    highest = stage.lowerBound
  }

  /// The reading for a value of the open stage, or of the whole job if there is no stage.
  func reading(of value: Double, bytes: Double? = nil) -> Reading {
    stage.map { .phase(value, $0) } ?? .value(value, bytes: bytes)
  }

  /// Notes that the phase which stands for `newPart` is at `value`, and returns the share of the
  /// whole job. For example, 0.5 in the part 0.15...0.85 gives 0.5, and 1 gives 0.85.
  ///
  /// The share does not go back unless the tool is run again.
  mutating func advance(to value: Double, in newPart: ClosedRange<Double>) -> Double {
    let returnsToFirstPhase = newPart.lowerBound == 0 && part.lowerBound > 0
    if highest >= ToolMemory.nearlyDone && returnsToFirstPhase { highest = 0 }
    part = newPart
    let width = part.upperBound - part.lowerBound
    let share = value >= 1 ? part.upperBound : part.lowerBound + width * value
    highest = max(highest, share)
    return highest
  }

  /// Counts a new phase if `label`, the words before the figures, differs from the last label.
  /// Only the change matters, so this works in every language.
  mutating func enterPhase(labelled label: UnsafeBufferPointer<UInt8>) {
    let hashMultiplier: UInt32 = 31
    let hash = label.reduce(UInt32(0)) { $0 &* hashMultiplier &+ UInt32($1) }
    guard hash != labelHash else { return }
    phase = min(phase + 1, ToolMemory.lastCountedPhase)
    labelHash = hash
  }
}
