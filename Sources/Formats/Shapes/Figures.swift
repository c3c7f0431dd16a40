/// The numbers that a `LineShape` has found in a record.
struct Figures {
  private(set) var percent: Double?
  /// How much is done, in bytes or in any other unit.
  private(set) var done: Double?
  /// How much there is to do, in the unit of `done`.
  private(set) var whole: Double?
  /// How many bytes are done, if the record counts bytes.
  private(set) var bytes: Double?
  private(set) var step: Double?
  private(set) var steps: Double?
  /// The index in the line just after the match.
  var end = 0

  /// How far the work is, from 0 to 1. The tool's own percentage is preferred to its counts.
  var value: Double? {
    if let percent { return percent / 100 }
    guard let done, let whole, whole > 0 else { return nil }
    return done / whole
  }

  /// How far all steps together are when the present one is at `value`. The result is nil if the
  /// record tells of no step that can exist.
  func shareOfSteps(at value: Double) -> Double? {
    guard let step, let steps, step >= 1, step <= steps else { return nil }
    return (step - 1 + value) / steps
  }

  mutating func store(_ number: Double, as field: LineShape.Field) {
    switch field {
    case .percent: percent = number
    case .done:
      done = number
      bytes = number
    case .count, .seconds: done = number
    case .whole, .total: whole = number
    case .step: step = number
    case .steps: steps = number
    case .number, .size, .clock, .word, .bar, .any, .end: break
    }
  }
}
