import Graphics
import System

/// `beam` on a one-bit screen: an outlined bar, and after the work a line that is dotted where it
/// is empty. Everything lies on whole pixels.
final class OneBitBeam: BarStyle {
  /// The outline is this many times thinner than the bar.
  private static let outlineRatio = 7
  private static let runnerShare = 0.25
  private static let dotPitchInOutlines = 3

  private let context: BarContext
  private let pen: Paint
  private let eraser: Paint
  private let outline: Int

  init(_ context: BarContext) {
    self.context = context
    pen = Paint(context.stage.palette.text)
    eraser = Paint(context.stage.palette.ink)
    outline = max(1, context.frame.height / OneBitBeam.outlineRatio)
  }

  private var frame: Rect { context.frame }

  /// Returns the columns of `rect` between two shares of its width, in the bar's direction.
  private func part(of rect: Rect, from start: Double, to end: Double) -> Rect {
    let width = Double(rect.width)
    let part = rect.columns(
      rect.x + Int(floorOf: width * start), rect.x + Int(floorOf: width * end))
    return context.stage.isMirrored ? part.mirrored(in: rect) : part
  }

  func draw(_ bar: BarState, on canvas: Canvas) {
    guard !context.isOutcome else { return drawLine(bar, on: canvas) }
    guard bar.horizon.opening > 0 else { return }
    // The outline is two crossed rectangles, which leaves its corners out.
    canvas.fill(pen, in: frame.inset(x: outline, y: 0))
    canvas.fill(pen, in: frame.inset(x: 0, y: outline))
    canvas.fill(eraser, in: frame.inset(x: outline, y: outline))
    let inside = frame.inset(x: 2 * outline, y: min(2 * outline, (frame.height - 1) / 2))
    canvas.fill(pen, in: part(of: inside, from: 0, to: bar.value))
    guard let crossing = bar.crossing else { return }

    let pathStart = bar.runsInsideFill ? 0 : bar.value
    let pathLength = bar.runsInsideFill ? bar.value : 1 - bar.value
    let start = pathStart + pathLength * (1 - OneBitBeam.runnerShare) * crossing
    let runner = part(of: inside, from: start, to: start + pathLength * OneBitBeam.runnerShare)
    // The runner is striped, so that it is not taken for progress.
    canvas.fill(pen, in: runner)
    canvas.fill(eraser, in: runner) { x, y in Float((Int(x) + Int(y)) & 1) }
  }

  private func drawLine(_ bar: BarState, on canvas: Canvas) {
    let line = frame.centering(Size(frame.width, outline))
    let gap = frame.centering(Size(context.sealSide + 4 * outline, frame.height))
    let filled = part(of: line, from: 0, to: bar.value)
    canvas.fill(pen, in: line) { x, _ in
      let column = Int(x)
      let isDot = (column - line.x) / outline % OneBitBeam.dotPitchInOutlines == 0
      let isFilled = column >= filled.x && column < filled.right
      return (column < gap.x || column >= gap.right) && (isFilled || isDot) ? 1 : 0
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let isOpeningSame = (old.horizon.opening > 0) == (new.horizon.opening > 0)
    guard isOpeningSame, old.crossing == nil, new.crossing == nil else {
      if old.horizon.opening > 0 || new.horizon.opening > 0 { damage.add(frame) }
      return
    }
    guard old.value != new.value else { return }
    let between = part(of: frame, from: min(old.value, new.value), to: max(old.value, new.value))
    damage.add(between.inset(x: -2 * outline - 1, y: 0))
  }
}
