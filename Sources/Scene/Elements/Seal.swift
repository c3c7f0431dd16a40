import Graphics
import System

/// The outcome of `beam`: a disc with a tick, or a diamond with an exclamation mark.
final class Seal: Element {
  /// What the seal's size follows.
  enum Growth {
    case horizon
    /// The seal is a row's new mark, and grows while the words change.
    case textFade
    case none
  }

  /// The seal pops up beyond its size by less than this share.
  private static let largestOvershoot = 0.1
  // The diamond is a square with round corners, turned on its tip. These are shares of the side.
  private static let diamondHalfSide: Float = 0.395
  private static let diamondCornerRadius: Float = 0.09
  /// The tick's first stroke is this share of its length.
  private static let firstStrokeShare: Float = 0.33

  let bounds: Rect
  private let frame: Rect
  private let succeeded: Bool
  private let isOneBit: Bool
  private let paint: Paint
  private let inkPaint: Paint
  private let strokes: [Stroke]
  private var growth: Growth
  private var scale: Float = 0
  private var strokeShare: Float = 0

  init(
    frame: Rect, succeeded: Bool, growth: Growth, stage: Stage, color: Color? = nil,
    ink: Color? = nil
  ) {
    let overshoot = Int(ceilingOf: Double(frame.width) * Seal.largestOvershoot / 2) + 1
    bounds = frame.inset(x: -overshoot, y: -overshoot)
    self.frame = frame
    self.succeeded = succeeded
    self.growth = growth
    isOneBit = stage.isOneBit
    paint = Paint(color ?? (succeeded ? stage.palette.done : stage.palette.failed))
    inkPaint = Paint(ink ?? stage.palette.ink)
    let exclamationMark = [
      Stroke(start: Vector(0, -0.2), end: Vector(0, 0.03), halfWidth: isOneBit ? 0.07 : 0.052),
      Stroke(start: Vector(0, 0.2), end: Vector(0, 0.205), halfWidth: 0.06),
    ]
    strokes = succeeded ? Stroke.tick(halfWidth: isOneBit ? 0.07 : 0.052) : exclamationMark
  }

  func advance(to moment: Moment, damage: inout Damage) {
    if growth == .textFade && moment.textFade == nil { growth = .none }
    let rowScale = growth == .textFade ? moment.textFade?.markScale ?? 1 : 1
    let horizon =
      growth == .horizon ? moment.bar.horizon : Horizon(sealScale: rowScale, tickShare: 1)
    guard horizon.sealScale != scale || horizon.tickShare != strokeShare else { return }
    scale = horizon.sealScale
    strokeShare = horizon.tickShare
    damage.add(bounds)
  }

  func draw(on canvas: Canvas) {
    guard scale > 0, bounds.intersects(canvas.clip) else { return }
    let side = Float(frame.width) * scale
    fill(paint, side: side, on: canvas) { x, y in coverage(inside: depth(x, y) * side) }
    guard !succeeded || strokeShare > 0 else { return }

    var first = strokes[0]
    var second = strokes[1]
    if succeeded {
      // The tick is written from its start to its end.
      let secondShare = (strokeShare - Seal.firstStrokeShare) / (1 - Seal.firstStrokeShare)
      first = first.beginning(min(1, strokeShare / Seal.firstStrokeShare))
      second = secondShare > 0 ? second.beginning(secondShare) : first
    }
    fill(inkPaint, side: side, on: canvas) { x, y in
      max(first.coverage(x, y, side: side), second.coverage(x, y, side: side))
    }
  }

  /// Returns how far a point lies inside the disc or the diamond, in shares of the side.
  private func depth(_ x: Float, _ y: Float) -> Float {
    guard !succeeded else { return 0.5 - length(x, y) }
    let diagonal = Float(0.5).squareRoot()
    let straightPart = Seal.diamondHalfSide - Seal.diamondCornerRadius
    let first = abs(x + y) * diagonal - straightPart
    let second = abs(x - y) * diagonal - straightPart
    let outside = first > 0 && second > 0 ? length(first, second) : max(first, second)
    return Seal.diamondCornerRadius - outside
  }

  /// `shape` gets points from the centre, in shares of `side`, and returns their coverage.
  private func fill(_ paint: Paint, side: Float, on canvas: Canvas, shape: (Float, Float) -> Float)
  {
    let centerX = Float(frame.x + frame.right) / 2
    let centerY = Float(frame.y + frame.bottom) / 2
    canvas.fill(paint, in: bounds) { x, y in
      let covered = shape((x - centerX) / side, (y - centerY) / side)
      return isOneBit ? covered.rounded() : covered
    }
  }
}
