import Graphics

/// A flat bar whose track, fill and runner are all pills: `capsule` and `line`.
final class PillBar: BarStyle {
  private let frame: Rect
  private let trackShape: Pill
  private let fillShape: (Double) -> Pill
  private let track: Paint
  private let fill: Paint
  private let runner: Paint

  init(_ context: BarContext, trackRadius: Double, fill fillShape: @escaping (Double) -> Pill) {
    frame = context.frame
    trackShape = Pill(context.frame, radius: trackRadius)
    self.fillShape = fillShape
    track = Paint(context.track)
    fill = Paint(context.color)
    runner = Paint(context.runnerColor)
  }

  private func shapes(_ bar: BarState) -> (fill: Pill?, runner: Pill?) {
    let runner = bar.runner().map { frame.pill($0, radius: Double(frame.height)) }
    return (runner != nil && bar.value == 0 ? nil : fillShape(bar.value), runner)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let shapes = shapes(bar)
    canvas.fill(track, trackShape)
    if let shape = shapes.fill { canvas.fill(fill, shape) }
    if let shape = shapes.runner { canvas.fill(runner, shape) }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let before = shapes(old)
    let after = shapes(new)
    damage.add(changeFrom: before.fill, to: after.fill)
    damage.add(changeFrom: before.runner, to: after.runner)
  }
}
