import System

extension Tool {
  /// Reads git's progress. The labels are translated, so the phases are counted and not recognised
  /// by their words.
  ///
  ///     Receiving objects:  75% (9/12)
  static let git = Tool(name: .git, needs: "%(/") { record, memory in
    // git rounds down to a whole percentage, so the two figures can be almost 0.01 apart.
    let tolerance = 0.011
    var line = record.line
    let isRemote = line.take("remote: ")
    let start = line
    let isLabelled = line.skipLabel()
    let label = start.upTo(line.index).rest
    line.skipSpaces()
    guard isLabelled || memory.isCurrent, let value = line.percentage() else { return nil }
    guard line.take(" ("), let (done, total) = line.ratio(), line.take(")") else { return nil }
    // ostree words its records in the same way, but has no comma before its rate.
    guard !(line.take(" ") && (line.next.isDigit || line.take("-/"))) else { return nil }
    guard abs(done / total - value) < tolerance else { return nil }

    if isRemote {
      // So late in a run, a line from the server belongs to the next run.
      if memory.highest >= GitPhase.updatingFiles.part.lowerBound { memory = ToolMemory() }
      // The server's phases are short, and its lines can arrive in the middle of a later phase.
      let part = GitPhase.remote.part
      let hasLocalPhaseBegun = memory.phase != 0
      return .phase(value, hasLocalPhaseBegun ? part.upperBound...part.upperBound : part)
    }
    if isLabelled { memory.enterPhase(labelled: label) }
    // If updating files comes first, nothing is being fetched, and it is the whole job.
    if memory.phase == 1 && start.starts(with: "Updating files") { return .value(value) }
    return .phase(value, GitPhase(localNumber: memory.phase).part)
  }
}

/// The phases of `git clone`, in their order.
private enum GitPhase {
  /// Everything that the server reports with `remote:`.
  case remote
  case receivingObjects
  case resolvingDeltas
  case updatingFiles

  /// Creates the phase of the first, the second, or any later label that is not the server's.
  init(localNumber: Int) {
    switch localNumber {
    case ...1: self = .receivingObjects
    case 2: self = .resolvingDeltas
    default: self = .updatingFiles
    }
  }

  /// The part of the whole job that the phase stands for.
  var part: ClosedRange<Double> {
    switch self {
    case .remote: 0...0.05
    case .receivingObjects: 0.05...0.8
    case .resolvingDeltas: 0.8...0.95
    case .updatingFiles: 0.95...1
    }
  }
}
