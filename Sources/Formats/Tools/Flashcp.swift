extension Tool {
  /// Reads the progress of flashcp. The second form is BusyBox's.
  ///
  ///     Writing data: 10k/640k (1%)
  ///     Writing kb: 10/640 (1%)
  static let flashcp = Tool(name: .flashcp, needs: "%(", starts: .oneOf("EWVP"), takesEarly: true) {
    record, _ in
    let shortestRatio = 3
    var line = record.line
    let phase = line.flashcpPhase()
    guard phase != nil || line.take("Processing blocks") else { return nil }
    guard line.skip(past: ": "), line.skip(anyOf: "0123456789k/") >= shortestRatio else {
      return nil
    }
    guard line.take(" ("), let value = line.percentage(), line.take(")") else { return nil }
    // "Processing blocks" is not one of the phases, but the whole job.
    guard let phase else { return .value(value) }
    return .phase(value, phase.part)
  }
}

/// The phases of flashcp, in their order.
private enum FlashcpPhase {
  case erasing
  case writing
  case verifying

  /// The part of the whole job that the phase stands for.
  var part: ClosedRange<Double> {
    switch self {
    case .erasing: 0...0.3
    case .writing: 0.3...0.8
    case .verifying: 0.8...1
    }
  }
}

extension Cursor {
  /// Reads the words that start a record of one of flashcp's phases.
  fileprivate mutating func flashcpPhase() -> FlashcpPhase? {
    if take("Erasing block") { return .erasing }
    if take("Writing ") { return .writing }
    if take("Verifying ") { return .verifying }
    return nil
  }
}
