import Graphics
import Settings

/// A row of sharp rectangles that light whole.
final class SegmentedLineStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "segmented-line", form: .straight) { SegmentedLineStyle($0) }
  }

  private let segments: [Rect]
  private let track: Paint, fill: Paint, runner: Paint

  private init(_ context: BarContext) {
    let (frame, count) = (context.frame, context.settings.bar.segments)
    // With many segments the gaps give way, and never take more than half the bar.
    let gap = min(Int(nearest: context.pixels(context.settings.bar.gap)), frame.width / (2 * count))
    func edge(_ index: Int) -> Int {
      frame.x + Int(nearest: Double(frame.width + gap) * Double(index) / Double(count))
    }
    segments = (0..<count).map { frame.columns(edge($0), edge($0 + 1) - gap) }
    (track, fill, runner) = (Paint(context.track), Paint(context.color), Paint(context.runnerColor))
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let (lit, running) = (bar.filled(of: segments.count), bar.runnerSegments(of: segments.count))
    for index in segments.indices where segments[index].intersects(canvas.clip) {
      canvas.fill(track, in: segments[index])
      if index < lit { canvas.fill(fill, in: segments[index]) }
      if running.contains(index) { canvas.fill(runner, in: segments[index]) }
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let count = segments.count
    let (wasLit, lit) = (old.filled(of: count), new.filled(of: count))
    let (wasRunning, running) = (old.runnerSegments(of: count), new.runnerSegments(of: count))
    for index in segments.indices
    where (index < wasLit) != (index < lit) || wasRunning.contains(index) != running.contains(index)
    {
      damage.add(segments[index])
    }
  }
}
