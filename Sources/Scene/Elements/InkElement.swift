import Graphics

/// A text or a mark in one colour, which can fade in and out.
final class InkElement: Element {
  enum Shape {
    case text(TextBlock, frame: Rect)
    case mask(Mask)
  }

  /// Which half of a `TextFade` the element follows.
  enum Fading {
    case none
    case arriving
    case leaving
  }

  var fading = Fading.none
  let bounds: Rect
  private let shape: Shape
  private let color: Color
  private var opacity: Float = 1
  private var paint: Paint

  init(_ shape: Shape, color: Color) {
    self.shape = shape
    self.color = color
    paint = Paint(color)
    switch shape {
    case .text(let text, let frame): bounds = text.ink.moved(x: frame.x, y: frame.y)
    case .mask(let mask): bounds = mask.frame
    }
  }

  var hasLeft: Bool { fading == .leaving && opacity == 0 }

  func advance(to moment: Moment, damage: inout Damage) {
    let newOpacity: Float
    switch fading {
    case .none: return
    case .arriving: newOpacity = moment.textFade?.arrivingOpacity ?? 1
    case .leaving: newOpacity = min(opacity, moment.textFade?.leavingOpacity ?? 0)
    }
    if fading == .arriving && moment.textFade == nil { fading = .none }
    guard newOpacity != opacity else { return }
    opacity = newOpacity
    paint = Paint(color.faded(to: opacity))
    damage.add(bounds)
  }

  func draw(on canvas: Canvas) {
    guard opacity > 0 else { return }
    switch shape {
    case .text(let text, let frame): text.draw(on: canvas, x: frame.x, y: frame.y, with: paint)
    case .mask(let mask): canvas.fill(paint, through: mask)
    }
  }
}
