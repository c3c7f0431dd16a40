import Graphics
import Settings

/// A row of sharp rectangles that light whole.
final class SegmentedLineStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "segmented-line", form: .straight) { SegmentedLineStyle($0) }
  }

  private let segments: [Rect]
  private let track: Paint
  private let fill: Paint
  private let runner: Paint

  private init(_ context: BarContext) {
    let frame = context.frame
    let count = context.settings.bar.segments
    // With many segments the gaps give way, and never take more than half the bar.
    let gap = min(Int(nearest: context.pixels(context.settings.bar.gap)), frame.width / (2 * count))
    func edge(_ index: Int) -> Int {
      frame.x + Int(nearest: Double(frame.width + gap) * Double(index) / Double(count))
    }
    segments = (0..<count).map { frame.columns(edge($0), edge($0 + 1) - gap) }
    track = Paint(context.track)
    fill = Paint(context.color)
    runner = Paint(context.runnerColor)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let lit = bar.filled(of: segments.count)
    let running = bar.runnerSegments(of: segments.count)
    for index in segments.indices where segments[index].intersects(canvas.clip) {
      canvas.fill(track, in: segments[index])
      if index < lit { canvas.fill(fill, in: segments[index]) }
      if running.contains(index) { canvas.fill(runner, in: segments[index]) }
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let count = segments.count
    let wasLit = old.filled(of: count)
    let lit = new.filled(of: count)
    let wasRunning = old.runnerSegments(of: count)
    let running = new.runnerSegments(of: count)
    for index in segments.indices
    where (index < wasLit) != (index < lit) || wasRunning.contains(index) != running.contains(index)
    {
      damage.add(segments[index])
    }
  }
}
