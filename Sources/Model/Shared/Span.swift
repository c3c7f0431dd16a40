/// The part of the bar that later values fill. `start` and `end` are shares of the whole bar.
package struct Span: Equatable, Sendable {
  package let start: Double
  package let end: Double
  /// The 2 in "Step 2 of 5", or 0 for a span that is not a step.
  package let step: Int
  /// The 5 in "Step 2 of 5", or 0 for a span that is not a step.
  package let steps: Int

  /// Returns nil unless the two ends are in order and within 0...1.
  package init?(from start: Double, to end: Double) {
    guard start >= 0, start <= end, end <= 1 else { return nil }
    self.start = start
    self.end = end
    step = 0
    steps = 0
  }

  /// Makes the span of one of `steps` equal steps. Returns nil unless `step` is within 1...`steps`.
  package init?(step: Int, of steps: Int) {
    guard step >= 1, step <= steps else { return nil }
    start = Double(step - 1) / Double(steps)
    end = Double(step) / Double(steps)
    self.step = step
    self.steps = steps
  }

  /// Returns where on the whole bar a share of this span lies. For example, 0.5 of step 2 of 5,
  /// which spans 0.2 to 0.4, lies at 0.3.
  func overall(at share: Double) -> Double {
    share == 1 ? end : start + (end - start) * share
  }
}
