import Graphics

/// A part of the layout with its pixels, ready to draw. Only the bar and the percentage differ
/// from frame to frame.
final class Element {
  enum Look {
    case text(TextBlock, Paint)
    case mask(Mask, Paint)
    case picture(Paint)
    case percent(PercentLabel, Paint)
    case bar(any BarStyle)
    case nothing
  }

  let part: Part
  let look: Look

  init(_ part: Part, _ look: Look) {
    self.part = part
    self.look = look
  }

  func bounds(_ bar: BarState) -> Rect {
    switch look {
    case .text(let text, _): text.ink.moved(x: part.frame.x, y: part.frame.y)
    case .percent(let label, _): label.bounds(of: bar.filled(of: 100))
    default: part.frame
    }
  }

  @_optimize(speed)
  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    switch look {
    case .percent(let label, _):
      damage.add(label.change(from: old.filled(of: 100), to: new.filled(of: 100)))
    case .bar(let style):
      var own = Damage()
      style.addDamage(from: old, to: new, to: &own)
      damage.add(own.map { $0.intersection(part.frame) })
    default: break
    }
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    switch look {
    case .text(let text, let paint):
      text.draw(on: canvas, x: part.frame.x, y: part.frame.y, with: paint)
    case .mask(let mask, let paint): canvas.fill(paint, through: mask)
    case .picture(let picture): canvas.draw(picture)
    case .percent(let label, let paint): label.draw(bar.filled(of: 100), with: paint, on: canvas)
    case .bar(let style):
      if part.frame.intersects(canvas.clip) { style.draw(bar, on: canvas.clipped(to: part.frame)) }
    case .nothing: break
    }
  }
}
