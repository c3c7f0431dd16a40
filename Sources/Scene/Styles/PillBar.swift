import Graphics

/// A flat, straight bar whose track, fill and runner are all pills. The styles `capsule` and `line`
/// are made of it.
final class PillBar: BarStyle {
  private let frame: Rect
  private let trackShape: Pill
  private let fillShape: (Double) -> Pill
  private let trackPaint: Paint
  private let fillPaint: Paint
  private let runnerPaint: Paint

  /// Makes a bar. `fillShape` gives the fill for a value of 0...1.
  init(_ context: BarContext, trackRadius: Double, fillShape: @escaping (Double) -> Pill) {
    frame = context.frame
    trackShape = Pill(context.frame, radius: trackRadius)
    self.fillShape = fillShape
    trackPaint = Paint(context.trackColor)
    fillPaint = Paint(context.color)
    runnerPaint = Paint(context.runnerColor)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    canvas.fill(trackPaint, trackShape)
    if let fill = fill(of: bar) {
      canvas.fill(fillPaint, fill)
    }
    if let runner = runner(of: bar) {
      canvas.fill(runnerPaint, runner)
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    damage.add(changeFrom: fill(of: old), to: fill(of: new))
    damage.add(changeFrom: runner(of: old), to: runner(of: new))
  }

  /// Returns the fill, or nil for a bar that is busy and empty, which shows only its runner.
  private func fill(of bar: BarState) -> Pill? {
    let isBusyAndEmpty = bar.runnerPhase != nil && bar.value == 0
    return isBusyAndEmpty ? nil : fillShape(bar.value)
  }

  /// Returns the runner, whose ends are fully round, or nil if the bar is not busy.
  private func runner(of bar: BarState) -> Pill? {
    bar.runner().map { frame.pill($0, radius: Double(frame.height)) }
  }
}
