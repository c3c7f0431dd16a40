import Graphics
import Settings

/// The paints of `retro`, and how they are laid down.
struct RetroLayers {
  private let track: Paint
  private let shadow: Paint
  private let glare: Paint
  private let runnerGlare: Paint
  private let border: Paint
  private let fill: Paint
  private let runner: Paint
  private let shadowBlur: Float
  private let shadowOffset: Float
  /// How far in from each end the groove becomes the same in every column.
  let endWidth: Int

  init(_ context: BarContext, _ geometry: RetroGeometry) {
    let retro = context.settings.retro
    let base = context.color
    let gloss = [base.lightened(by: 0.3), base, base.darkened(to: 0.5)]
    track = Paint(context.track)
    shadow = Paint(Color(argb: retro.shadow))
    glare = Paint(Color(argb: retro.glare))
    runnerGlare = Paint(Color(argb: retro.glare).faded(to: 0.5))
    border = Paint(gradient: retro.borderColors.map { Color(argb: $0) }, rows: geometry.frame)
    fill = Paint(gradient: gloss, rows: geometry.frame)
    runner = Paint(
      gradient: gloss.map { $0.lightened(by: 0.1).faded(to: 0.55) }, rows: geometry.frame)
    shadowBlur = Float(retro.shadowBlur * geometry.unit)
    shadowOffset = Float(retro.shadowOffset * geometry.unit)
    endWidth = geometry.frame.height + Int(ceilingOf: Double(shadowBlur))
  }

  func drawGroove(_ geometry: RetroGeometry, on canvas: Canvas) {
    let frame = geometry.frame
    let outline = geometry.outline
    canvas.fill(track, outline)
    let ends = [
      frame.columns(frame.x, frame.x + endWidth),
      frame.columns(max(frame.x + endWidth, frame.right - endWidth), frame.right),
    ]
    let middle = frame.columns(ends[0].right, ends[1].x)
    let center = Float(frame.x + frame.width / 2)

    func lay(_ paint: Paint, coverage: (Float, Float) -> Float) {
      for end in ends { canvas.fill(paint, in: end, coverage: coverage) }
      let rows = (frame.y..<frame.bottom).map { coverage(center, Float($0) + 0.5) }
      canvas.fill(paint, in: middle) { _, y in rows[Int(y) - frame.y] }
    }
    lay(shadow) { x, y in
      // The shadow is cast by all that lies outside, so the far edge adds to the near one.
      let depth = outline.depth(x, y - shadowOffset)
      let lit =
        coverage(inside: depth, blur: shadowBlur)
        + coverage(inside: Float(frame.height) - depth, blur: shadowBlur) - 1
      return outline.coverage(x, y) * (1 - lit)
    }
    lay(border) { x, y in
      outline.coverage(x, y) - coverage(inside: outline.depth(x, y) - Float(geometry.rim))
    }
  }

  func drawFill(_ geometry: RetroGeometry, value: Double, on canvas: Canvas) {
    draw(
      geometry.fill(at: value), with: fill, glare: geometry.glare(at: value), with: glare,
      on: canvas)
  }

  func drawRunner(_ geometry: RetroGeometry, _ stretch: Stretch, on canvas: Canvas) {
    let (body, glare) = geometry.runner(stretch)
    draw(body, with: runner, glare: glare, with: runnerGlare, on: canvas)
  }

  private func draw(
    _ body: Pill, with paint: Paint, glare: Pill, with white: Paint, on canvas: Canvas
  ) {
    let canvas = canvas.clipped(to: body.bounds)
    guard !canvas.clip.isEmpty else { return }
    canvas.fill(paint, body)
    let all = glare.bounds
    let plain = all.intersection(glare.middle).intersection(body.middle)
    canvas.fill(white, in: plain)
    let (left, right) = plain.isEmpty ? (all.right, all.right) : (plain.x, plain.right)
    canvas.fill(white, in: all.columns(all.x, left)) {
      glare.coverage($0, $1) * body.coverage($0, $1)
    }
    canvas.fill(white, in: all.columns(right, all.right)) {
      glare.coverage($0, $1) * body.coverage($0, $1)
    }
  }
}
