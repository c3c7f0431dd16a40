import Model
import System

/// What a record of some `LineShape` stands for.
enum Meaning {
  /// The figures tell how far the work is.
  case progress
  /// The work is complete, although the record has no figure for that.
  case finished
  /// Later values fill this part of the whole job.
  case opens(ClosedRange<Double>)
  /// The figures tell how far a phase is, which fills this part of the whole job.
  case fills(ClosedRange<Double>)
  /// See `Reading.chatter`.
  case chatter
  /// See `Reading.ordinary`.
  case ordinary
  /// The record needs code of its own.
  case custom(@Sendable (Figures, Record, inout ToolMemory) -> Reading?)

  func reading(of record: Record, with figures: Figures, memory: inout ToolMemory) -> Reading? {
    switch self {
    case .progress: return Meaning.progress(from: figures, memory: memory)
    case .finished: return memory.reading(of: 1)
    case .opens(let part):
      memory.open(part)
      return nil
    case .fills(let part): return figures.value.map { .phase($0, part) }
    case .chatter: return .chatter
    case .ordinary: return .ordinary
    case .custom(let read): return read(figures, record, &memory)
    }
  }

  private static func progress(from figures: Figures, memory: ToolMemory) -> Reading? {
    if figures.step != nil {
      let value = figures.value ?? 0
      return figures.shareOfSteps(at: value).map { .event(.progress(Position(value, share: $0))) }
    }
    guard let value = figures.value else { return figures.bytes.map { .bytes($0) } }
    return memory.reading(of: value, bytes: figures.bytes)
  }
}

extension Tool {
  /// Where in a tool's output a record can stand.
  enum Placement {
    case line
    /// On a line that may start as a script's `42% Writing` or `3/8 Writing` does.
    case lineLikeAScripts
    /// Only on a line that the tool draws over and over.
    case redrawnLine
    /// On a redrawn line that may start as a script's line does, such as with the file `50% off`.
    case redrawnLineLikeAScripts
    /// On one line with the records that follow it.
    case sharedLine
  }

  /// Makes the tool for one shape of record. `LineShape` describes the template.
  @inline(never)
  init(
    _ name: Name, _ template: StaticString, means meaning: Meaning = .progress,
    on placement: Placement = .line
  ) {
    let shape = LineShape(template)
    // A heading changes the tool's memory without being taken, so it must be seen only once.
    let isHeading = if case .opens = meaning { true } else { false }
    let isRedrawn = placement == .redrawnLine || placement == .redrawnLineLikeAScripts
    self.init(
      name: name, needs: String(bytes: shape.neededBytes),
      starts: isRedrawn ? .onlyRedrawn : shape.start,
      takesEarly: shape.isClosed && !isHeading,
      resemblesScriptLine: placement == .lineLikeAScripts || placement == .redrawnLineLikeAScripts
    ) { record, memory in
      guard !isRedrawn || record.isDrawnInPlace else { return nil }
      guard let figures = shape.match(record) else { return nil }
      let reading = meaning.reading(of: record, with: figures, memory: &memory)
      if placement == .sharedLine && reading != nil { memory.startOfNextRecord = figures.end }
      return reading
    }
  }
}
