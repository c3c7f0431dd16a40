import Graphics

/// A part of the layout together with its pixels, ready to be drawn. Only the bar and the
/// percentage differ from frame to frame.
final class Element {
  /// What an element draws.
  enum Look {
    case text(TextBlock, Paint)
    case mask(Mask, Paint)
    case picture(Paint)
    case percent(PercentLabel, Paint)
    case bar(any BarStyle)
    /// The part's image cannot be read, or another element draws it.
    case nothing
  }

  let part: Part
  let look: Look

  init(_ part: Part, _ look: Look) {
    self.part = part
    self.look = look
  }

  /// Returns the box around all that the element draws while the bar is in the state `bar`.
  func bounds(_ bar: BarState) -> Rect {
    switch look {
    case .text(let text, _): text.ink.moved(x: part.frame.x, y: part.frame.y)
    case .percent(let label, _): label.bounds(of: bar.percent)
    case .mask, .picture, .bar, .nothing: part.frame
    }
  }

  /// Adds the element's pixels that differ between two states of the bar.
  @_optimize(speed)
  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    switch look {
    case .percent(let label, _):
      damage.add(label.change(from: old.percent, to: new.percent))
    case .bar(let style):
      var barDamage = Damage()
      style.addDamage(from: old, to: new, to: &barDamage)
      damage.add(barDamage.map { $0.intersection(part.frame) })
    case .text, .mask, .picture, .nothing:
      break
    }
  }

  @_optimize(speed)
  func draw(_ bar: BarState, on canvas: Canvas) {
    switch look {
    case .text(let text, let paint):
      text.draw(on: canvas, x: part.frame.x, y: part.frame.y, with: paint)
    case .mask(let mask, let paint):
      canvas.fill(paint, through: mask)
    case .picture(let picture):
      canvas.draw(picture)
    case .percent(let label, let paint):
      label.draw(bar.percent, with: paint, on: canvas)
    case .bar(let style):
      guard part.frame.intersects(canvas.clip) else { return }
      style.draw(bar, on: canvas.clipped(to: part.frame))
    case .nothing:
      break
    }
  }
}
