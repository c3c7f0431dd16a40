import Graphics
import System

/// The ring that turns while nothing is known of the progress. Its tail runs through the colours of
/// the bar, from the track's to the tip's.
///
/// It can turn for minutes, so the angle and the coverage of each pixel are worked out once. A
/// frame then only looks each pixel's colour up.
final class Spinner: Element {
  private struct RingPixel {
    /// The pixel's place in the image.
    let index: Int32
    /// The angle clockwise from twelve o'clock, in 256ths of a turn.
    let angle: UInt8
    let coverage: UInt8
  }

  /// What the spinner holds only while it can be seen.
  private struct Drawing {
    let image: Image
    let paint: Paint
    /// The pixels that the ring covers in part, and those that it covers completely.
    let edges: [RingPixel]
    let core: [RingPixel]
    /// The premultiplied colour for each 256th of a turn behind the head.
    let tail: [UInt32]
  }

  private static let angleCount = 256
  /// The stroke as a share of the diameter, and the tail as a share of a turn.
  private static let strokeShare: Float = 0.1
  private static let strokeShareInRow: Float = 0.16
  private static let tailLength: Float = 0.75
  private static let oneBitTailLength: Float = 0.3

  let bounds: Rect
  private let palette: Palette
  private let isOneBit: Bool
  private let isOfRow: Bool
  private let headPaint: Paint
  private var drawing: Drawing?
  private var opacity: Float = 0
  private var turn = 0.0

  /// A row's spinner is small, so its stroke is thicker for its size.
  init(frame: Rect, isOfRow: Bool, stage: Stage) {
    self.isOfRow = isOfRow
    bounds = frame
    palette = stage.palette
    isOneBit = stage.isOneBit
    headPaint = Paint(stage.palette.tip)
  }

  private var radius: Float { Float(bounds.width) / 2 }
  private var stroke: Float {
    Float(bounds.width) * (isOfRow ? Spinner.strokeShareInRow : Spinner.strokeShare)
  }

  @_optimize(speed)
  func advance(to moment: Moment, damage: inout Damage) {
    let horizon =
      isOfRow ? Horizon(spinnerOpacity: 1, spinnerTurn: moment.rowTurn) : moment.bar.horizon
    guard horizon.spinnerOpacity != opacity || horizon.spinnerTurn != turn else { return }
    if opacity > 0 || horizon.spinnerOpacity > 0 { damage.add(bounds) }
    opacity = horizon.spinnerOpacity
    turn = horizon.spinnerTurn
    guard opacity > 0, !isOneBit else {
      drawing = nil
      return
    }
    let drawing = drawing ?? makeDrawing()
    self.drawing = drawing

    let head = UInt8(truncatingIfNeeded: Int(nearest: turn * Double(Spinner.angleCount)))
    let target = drawing.image.pixels(row: 0)
    Spinner.blend(drawing.edges, with: drawing.tail, head: head, opacity: opacity, in: target)
    if opacity < 1 {
      Spinner.blend(drawing.core, with: drawing.tail, head: head, opacity: opacity, in: target)
    } else {
      Spinner.copy(drawing.core, from: drawing.tail, head: head, to: target)
    }
  }

  @_optimize(speed) @inline(never)
  private static func copy(
    _ pixels: [RingPixel], from tail: UnsafePointer<UInt32>, head: UInt8,
    to target: UnsafeMutablePointer<UInt32>
  ) {
    for pixel in pixels { target[Int(pixel.index)] = tail[Int(head &- pixel.angle)] }
  }

  @_optimize(speed) @inline(never)
  private static func blend(
    _ pixels: [RingPixel], with tail: UnsafePointer<UInt32>, head: UInt8, opacity: Float,
    in target: UnsafeMutablePointer<UInt32>
  ) {
    // With this weight, a full coverage of 255 becomes a share of 256, which changes no colour.
    let fullWeight: Float = 258
    let weight = UInt32(opacity * fullWeight)
    for pixel in pixels {
      // Two channels are scaled at a time, each in 16 bits of its own.
      let color = tail[Int(head &- pixel.angle)]
      let share = (UInt32(pixel.coverage) &* weight) &>> 8
      let blueAndRed = ((color & 0xFF_00FF) &* share) &>> 8 & 0xFF_00FF
      let greenAndAlpha = (color &>> 8 & 0xFF_00FF) &* share & 0xFF00_FF00
      target[Int(pixel.index)] = blueAndRed | greenAndAlpha
    }
  }

  func draw(on canvas: Canvas) {
    guard opacity > 0, bounds.intersects(canvas.clip) else { return }
    guard let drawing else { return drawInOneBit(on: canvas) }
    canvas.draw(drawing.paint)
    let heading = direction(turns: turn)
    let capRadius = stroke / 2
    let capX = Float(bounds.x) + radius + heading.x * (radius - capRadius)
    let capY = Float(bounds.y) + radius + heading.y * (radius - capRadius)
    let side = Int(stroke) + 3
    let cap = Rect(Size(side, side), centerX: Int(capX), centerY: Int(capY)).intersection(bounds)
    canvas.fill(headPaint, in: cap) { x, y in
      coverage(inside: capRadius - length(x - capX, y - capY)) * opacity
    }
  }

  /// Draws a thin ring, which is thick where the tail is.
  private func drawInOneBit(on canvas: Canvas) {
    let tail = Wedge(from: turn - Double(Spinner.oneBitTailLength), to: turn)
    let thin = max(1, stroke / 2)
    canvas.fill(headPaint, in: bounds) { screenX, screenY in
      let x = screenX - Float(bounds.x) - radius
      let y = screenY - Float(bounds.y) - radius
      let depth = radius - length(x, y)
      return depth > 0 && depth <= (tail.coverage(x, y) > 0.5 ? 3 * thin : thin) ? 1 : 0
    }
  }

  private func makeDrawing() -> Drawing {
    let image = Image(size: bounds.size)
    var pixels: [RingPixel] = []
    for row in 0..<bounds.height {
      for column in 0..<bounds.width {
        let x = Float(column) + 0.5 - radius
        let y = Float(row) + 0.5 - radius
        let depth = radius - length(x, y)
        let covered = coverage(inside: min(depth, stroke - depth))
        guard covered > 0 else { continue }
        let angle = Int(floorOf: Double(turns(toward: x, y)) * Double(Spinner.angleCount))
        pixels.append(
          RingPixel(
            index: Int32(row * image.pixelsPerRow + column),
            angle: UInt8(truncatingIfNeeded: angle),
            coverage: UInt8(covered * 255)))
      }
    }
    let colors = [palette.tip, palette.accent, palette.deep, palette.track]
    let tail = (0..<Spinner.angleCount).map { behind in
      let share = Float(behind) / Float(Spinner.angleCount) / Spinner.tailLength
      return Color.along(colors, at: min(1, share)).pixel
    }
    return Drawing(
      image: image, paint: Paint(image, x: bounds.x, y: bounds.y),
      edges: pixels.filter { $0.coverage < .max }, core: pixels.filter { $0.coverage == .max },
      tail: tail)
  }
}
