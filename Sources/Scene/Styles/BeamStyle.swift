import Graphics
import System

/// A thin bar whose fill gains light towards its tip. After the work it thins to a line in one
/// colour, with a gap for the seal.
///
///     at work     (deep━━━━━━━━accent━━━━━━━tip)────track────)
///     after it    ──────────────    seal    ──────────────
///
/// Lengths are in pixels from the end at which the bar starts, which is the right one if it is
/// mirrored.
final class BeamStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "beam", form: .beam) { context -> any BarStyle in
      if context.stage.proportions.kind == .round { return BeamRim(context) }
      if context.stage.isOneBit { return OneBitBeam(context) }
      return BeamStyle(context)
    }
  }

  /// The tip's colour over the `length` before `head`, with an opacity that rises as a square.
  private struct Light {
    let head: Double
    let length: Double
  }

  // These lengths are in points.
  static let tipLength = 64.0
  private static let flatTipLength = 24.0
  static let runnerLength = 160.0
  static let lineThickness = 2.0
  static let gapBesideSeal = 12.0
  /// However short the bar is, the runner takes at most this share of it.
  private static let longestRunnerShare = 0.4

  private let context: BarContext
  private let tipLength: Double
  private let runnerLength: Int
  private let trackPaint: Paint
  private let fillPaint: Paint
  private let tipPaint: Paint
  private let clearPaint = Paint(Color(argb: 0))
  private let runnerPaint: Paint
  /// This is nil unless the fill needs an outline to be told from the track.
  private let outlinePaint: Paint?
  /// The colours of the fill or the runner are mixed with their light here, in one row for all.
  private let strip: Paint
  /// The part of the open track that hides the background.
  private let opaqueTrack: Rect
  /// Whether the fill hides the track.
  private let isFillOpaque: Bool

  private init(_ context: BarContext) {
    let frame = context.frame
    let stage = context.stage
    let palette = stage.palette
    /// Makes a paint from colours along `length` pixels of the bar's direction.
    func paint(length: Int, color: (Float) -> Color) -> Paint {
      let image = Image(
        size: Size(length, frame.height),
        columnColor: { x in
          let share = (Float(x) + 0.5) / Float(length)
          return color(stage.isMirrored ? 1 - share : share)
        })
      return Paint(image, x: frame.x, y: frame.y)
    }

    self.context = context
    tipLength = Double(
      max(1, stage.pixels(palette.isFillFlat ? BeamStyle.flatTipLength : BeamStyle.tipLength)))
    runnerLength = max(
      1,
      min(
        stage.pixels(BeamStyle.runnerLength),
        Int(Double(frame.width) * BeamStyle.longestRunnerShare)))
    trackPaint = Paint(palette.track)
    tipPaint = Paint(palette.tip)
    outlinePaint = palette.isFillFaint && frame.height >= 4 ? Paint(palette.text) : nil
    if context.isOutcome {
      fillPaint = Paint(context.color)
    } else {
      fillPaint = paint(length: frame.width) {
        palette.deep.mixed(with: palette.accent, share: min(1, 2 * $0))
      }
    }
    let runnerColors = [palette.deep.faded(to: 0), palette.deep, palette.accent, palette.accent]
    runnerPaint = paint(length: runnerLength) { Color.along(runnerColors, at: $0) }
    strip = Paint(strip: frame)
    opaqueTrack = palette.track.alpha == 1 ? Pill(frame, radius: .infinity).middle : .empty
    isFillOpaque = palette.deep.alpha == 1 && palette.accent.alpha == 1
  }

  private var frame: Rect { context.frame }
  private var width: Double { Double(frame.width) }

  /// Converts a length along the bar to a column of the screen.
  private func column(at length: Double) -> Double {
    context.stage.isMirrored ? Double(frame.right) - length : Double(frame.x) + length
  }

  private func pill(from start: Double, to end: Double, rows: Rect? = nil) -> Pill {
    let first = column(at: start)
    let second = column(at: max(start, end))
    return Pill(
      from: min(first, second), to: max(first, second), rows: rows ?? frame,
      radius: Double(frame.height))
  }

  /// Returns the part of the runner that shows, and where its head is, which may be past the end.
  private func runner(of bar: BarState) -> (shape: Pill, head: Double)? {
    guard let crossing = bar.crossing else { return nil }
    let fillEnd = width * bar.value
    // In the empty part, the runner comes out from under the fill's round end.
    let start = bar.runsInsideFill ? 0 : max(0, fillEnd - Double(frame.height))
    let end = bar.runsInsideFill ? fillEnd : width
    let length = Double(runnerLength)
    let head = (start + (end - start + length) * crossing).rounded()
    return (pill(from: max(start, head - length), to: min(head, end)), head)
  }

  func opaquePart(of bar: BarState) -> Rect {
    let isWhole = !context.isOutcome && bar.horizon.opening == 1
    return isWhole ? opaqueTrack : .empty
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on whole: Canvas) {
    guard !context.isOutcome else { return drawLine(bar, on: whole) }
    let opening = Double(bar.horizon.opening)
    guard opening > 0 else { return }
    let track = pill(from: width * (1 - opening) / 2, to: width * (1 + opening) / 2)
    let canvas = opening < 1 ? whole.clipped(to: track.middle) : whole
    var fill = pill(from: 0, to: width * bar.value)
    let hidden = isFillOpaque ? fill.middle.intersection(canvas.clip) : .empty
    whole.forEachSide(of: hidden) { $0.fill(trackPaint, track) }
    if let outlinePaint {
      canvas.fill(outlinePaint, fill)
      let rim = min(max(1, context.stage.pixels(1)), frame.height / 4)
      fill = pill(
        from: Double(rim), to: width * bar.value - Double(rim), rows: frame.inset(x: 0, y: rim))
    }

    guard let (runner, head) = runner(of: bar) else {
      let tip = Light(head: width * bar.value, length: tipLength)
      return drawLit(fill, with: fillPaint, isOpaque: isFillOpaque, tip, on: canvas)
    }
    if bar.runsInsideFill {
      canvas.fill(fillPaint, fill)
      let light = Light(head: head, length: Double(runnerLength))
      drawLit(runner, with: clearPaint, isOpaque: false, light, on: canvas)
    } else {
      let left = min(column(at: head), column(at: head - Double(runnerLength)))
      let paint = runnerPaint.starting(at: Int(nearest: left))
      drawLit(
        runner, with: paint, isOpaque: false, Light(head: head, length: tipLength), on: canvas)
      if let outlinePaint { canvas.fill(outlinePaint, pill(from: 0, to: width * bar.value)) }
      canvas.fill(fillPaint, fill)
    }
  }

  /// Fills `shape` with `paint`, over which the light has been laid.
  @_optimize(speed)
  private func drawLit(
    _ shape: Pill, with paint: Paint, isOpaque: Bool, _ light: Light, on canvas: Canvas
  ) {
    let headX = Float(column(at: light.head))
    let slope = Float(1 / light.length)
    let row = canvas.clipped(to: shape.bounds).row(of: strip)
    row.copy(paint, to: frame)
    let lit = pill(from: light.head - light.length, to: light.head).bounds
    row.fill(tipPaint, in: lit, peak: 1, at: headX, slope: slope, isSquared: true)
    var mixed = strip
    mixed.isOpaque = isOpaque
    canvas.fill(mixed, shape)
  }

  private func drawLine(_ bar: BarState, on canvas: Canvas) {
    let stage = context.stage
    let thinning = Double(bar.horizon.thinning)
    let thinnest = min(frame.height, max(1, stage.pixels(BeamStyle.lineThickness)))
    let height = frame.height - Int(nearest: Double(frame.height - thinnest) * thinning)
    let rows = frame.centering(Size(frame.width, height))
    let halfGap =
      (Double(context.sealSide) / 2 + Double(stage.pixels(BeamStyle.gapBesideSeal))) * thinning
    for half in 0...1 {
      let start = half == 0 ? 0 : width / 2 + halfGap
      let end = half == 0 ? width / 2 - halfGap : width
      if width * bar.value < end { canvas.fill(trackPaint, pill(from: start, to: end, rows: rows)) }
      canvas.fill(fillPaint, pill(from: start, to: min(end, width * bar.value), rows: rows))
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    let hasSameShape =
      old.horizon.opening == new.horizon.opening && old.horizon.thinning == new.horizon.thinning
      && (old.crossing == nil) == (new.crossing == nil)
    guard hasSameShape else { return damage.add(frame) }
    guard new.horizon.opening > 0 else { return }
    // Each half of the line loses its track once it is full.
    if old.value != new.value && context.isOutcome { return damage.add(frame) }
    if old.value != new.value {
      let reach = max(tipLength, Double(frame.height))
      damage.add(
        pill(from: width * min(old.value, new.value) - reach, to: width * max(old.value, new.value))
          .bounds)
    }
    if old.value != new.value || old.runnerPhase != new.runnerPhase
      || old.isStalled != new.isStalled
    {
      damage.add(runner(of: old)?.shape.bounds ?? .empty)
      damage.add(runner(of: new)?.shape.bounds ?? .empty)
    }
  }
}
