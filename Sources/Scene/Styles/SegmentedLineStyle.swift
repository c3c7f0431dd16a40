import Graphics
import Settings
import System

/// A row of sharp rectangles, each of which is either wholly lit or not lit at all.
final class SegmentedLineStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "segmented-line", form: .straight) { SegmentedLineStyle($0) }
  }

  private let segments: [Rect]
  private let trackPaint: Paint
  private let fillPaint: Paint
  private let runnerPaint: Paint

  private init(_ context: BarContext) {
    let frame = context.frame
    let count = context.settings.bar.segments
    // With many segments the gaps shrink, so that they never take more than half of the bar.
    let wantedGap = Int(nearest: context.pixels(context.settings.bar.gap))
    let gap = min(wantedGap, frame.width / (2 * count))

    func leftEdge(of index: Int) -> Int {
      frame.x + Int(nearest: Double(frame.width + gap) * Double(index) / Double(count))
    }

    segments = (0..<count).map { frame.columns(leftEdge(of: $0), leftEdge(of: $0 + 1) - gap) }
    trackPaint = Paint(context.trackColor)
    fillPaint = Paint(context.color)
    runnerPaint = Paint(context.runnerColor)
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let filledCount = bar.filled(of: segments.count)
    let runner = bar.runnerSegments(of: segments.count)
    for index in segments.indices where segments[index].intersects(canvas.clip) {
      canvas.fill(trackPaint, in: segments[index])
      if index < filledCount {
        canvas.fill(fillPaint, in: segments[index])
      }
      if runner.contains(index) {
        canvas.fill(runnerPaint, in: segments[index])
      }
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let oldFilledCount = old.filled(of: segments.count)
    let newFilledCount = new.filled(of: segments.count)
    let oldRunner = old.runnerSegments(of: segments.count)
    let newRunner = new.runnerSegments(of: segments.count)
    for index in segments.indices {
      let fillDiffers = (index < oldFilledCount) != (index < newFilledCount)
      let runnerDiffers = oldRunner.contains(index) != newRunner.contains(index)
      if fillDiffers || runnerDiffers {
        damage.add(segments[index])
      }
    }
  }
}
