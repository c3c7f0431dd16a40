import Graphics
import Settings
import System

/// The paints of `retro`, and the way that they are laid down.
struct RetroLayers {
  /// The fill's gradient goes from a lighter shade of its colour at the top, through the colour
  /// itself, to a darker shade at the bottom.
  private static let topLightening: Float = 0.3
  private static let bottomBrightness: Float = 0.5
  /// The runner is a paler and fainter copy of the fill.
  private static let runnerLightening: Float = 0.1
  private static let runnerOpacity: Float = 0.55
  private static let runnerGlareOpacity: Float = 0.5

  private let track: Paint
  private let shadow: Paint
  private let border: Paint
  private let fill: Paint
  private let fillGlare: Paint
  private let runner: Paint
  private let runnerGlare: Paint
  // These two lengths are in pixels.
  private let shadowBlur: Float
  private let shadowOffset: Float
  /// How many pixels in from each end the groove becomes the same in every column.
  let endWidth: Int

  init(_ context: BarContext, _ geometry: RetroGeometry) {
    let retro = context.settings.retro
    let glareColor = Color(argb: retro.glare)
    let fillColors = [
      context.color.lightened(by: RetroLayers.topLightening),
      context.color,
      context.color.darkened(to: RetroLayers.bottomBrightness),
    ]
    let runnerColors = fillColors.map {
      $0.lightened(by: RetroLayers.runnerLightening).faded(to: RetroLayers.runnerOpacity)
    }

    track = Paint(context.trackColor)
    shadow = Paint(Color(argb: retro.shadow))
    border = Paint(gradient: retro.borderColors.map { Color(argb: $0) }, rows: geometry.frame)
    fill = Paint(gradient: fillColors, rows: geometry.frame)
    fillGlare = Paint(glareColor)
    runner = Paint(gradient: runnerColors, rows: geometry.frame)
    runnerGlare = Paint(glareColor.faded(to: RetroLayers.runnerGlareOpacity))
    shadowBlur = Float(retro.shadowBlur * geometry.unit)
    shadowOffset = Float(retro.shadowOffset * geometry.unit)
    endWidth = geometry.frame.height + Int(ceilingOf: Double(shadowBlur))
  }

  /// Draws the empty groove: the track, the shadow inside it, and the border.
  func drawGroove(_ geometry: RetroGeometry, on canvas: Canvas) {
    let frame = geometry.frame
    let outline = geometry.outline
    canvas.fill(track, outline)

    fillGroove(frame, with: shadow, on: canvas) { x, y in
      // The shadow is cast by all that lies outside, so the far edge adds to the near one.
      let depth = outline.depth(x, y - shadowOffset)
      let pastNearEdge = coverage(inside: depth, blur: shadowBlur)
      let beforeFarEdge = coverage(inside: Float(frame.height) - depth, blur: shadowBlur)
      let light = pastNearEdge + beforeFarEdge - 1
      return outline.coverage(x, y) * (1 - light)
    }
    fillGroove(frame, with: border, on: canvas) { x, y in
      let insideRim = coverage(inside: outline.depth(x, y) - Float(geometry.rim))
      return outline.coverage(x, y) - insideRim
    }
  }

  func drawFill(_ geometry: RetroGeometry, value: Double, on canvas: Canvas) {
    draw(geometry.fill(at: value), bodyPaint: fill, glarePaint: fillGlare, on: canvas)
  }

  func drawRunner(_ geometry: RetroGeometry, _ stretch: Stretch, on canvas: Canvas) {
    draw(geometry.runner(stretch), bodyPaint: runner, glarePaint: runnerGlare, on: canvas)
  }

  /// Fills one layer of the groove. Between the two ends, `coverage` is asked only once a row.
  private func fillGroove(
    _ frame: Rect, with paint: Paint, on canvas: Canvas, coverage: (Float, Float) -> Float
  ) {
    let leftEnd = frame.columns(frame.x, frame.x + endWidth)
    let rightEnd = frame.columns(max(frame.x + endWidth, frame.right - endWidth), frame.right)
    for end in [leftEnd, rightEnd] {
      canvas.fill(paint, in: end, coverage: coverage)
    }

    let middle = frame.columns(leftEnd.right, rightEnd.x)
    let centerX = Float(frame.x + frame.width / 2)
    let coverageOfRows = (frame.y..<frame.bottom).map { coverage(centerX, Float($0) + 0.5) }
    canvas.fill(paint, in: middle) { _, y in coverageOfRows[Int(y) - frame.y] }
  }

  /// Draws a body, and over it the part of its glare that lies on the body.
  private func draw(
    _ pill: RetroGeometry.GlossyPill, bodyPaint: Paint, glarePaint: Paint, on canvas: Canvas
  ) {
    let body = pill.body
    let glare = pill.glare
    let canvas = canvas.clipped(to: body.bounds)
    guard !canvas.clip.isEmpty else { return }
    canvas.fill(bodyPaint, body)

    // Where neither shape is rounded, the glare is a plain rectangle.
    let bounds = glare.bounds
    let plain = bounds.intersection(glare.middle).intersection(body.middle)
    canvas.fill(glarePaint, in: plain)

    // If there is no such rectangle, the left end takes all of the glare.
    let leftEnd = bounds.columns(bounds.x, plain.isEmpty ? bounds.right : plain.x)
    let rightEnd = bounds.columns(plain.isEmpty ? bounds.right : plain.right, bounds.right)
    canvas.fill(glarePaint, in: leftEnd) { x, y in glare.coverage(x, y) * body.coverage(x, y) }
    canvas.fill(glarePaint, in: rightEnd) { x, y in glare.coverage(x, y) * body.coverage(x, y) }
  }
}
