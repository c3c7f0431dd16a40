import Graphics
import System

/// A part of the layout together with its pixels. It keeps what it has rasterised, follows the time
/// by itself, and tells which of its pixels that has changed.
protocol Element: AnyObject {
  /// The box around all that the element draws now.
  var bounds: Rect { get }
  /// When the element next changes by itself, which is infinity for most. What the timeline moves
  /// does not count.
  var nextChange: Seconds { get }

  /// Moves on to `moment`, and adds the pixels that differ from before. At the first call an
  /// element need add nothing, because all of its `bounds` are painted then.
  func advance(to moment: Moment, damage: inout Damage)
  func draw(on canvas: Canvas)
}

extension Element {
  var nextChange: Seconds { .infinity }
}

/// A colour or a picture that never changes.
final class StillElement: Element {
  private let paint: Paint
  private let outline: Pill

  init(_ paint: Paint, in frame: Rect, cornerRadius: Double = 0) {
    self.paint = paint
    outline = Pill(frame, radius: cornerRadius)
  }

  var bounds: Rect { outline.bounds }
  func advance(to moment: Moment, damage: inout Damage) {}
  func draw(on canvas: Canvas) { canvas.fill(paint, outline) }
}

/// The bar, in any style.
final class BarElement: Element {
  let bounds: Rect
  let style: any BarStyle
  private var state: BarState?

  init(_ style: any BarStyle, frame: Rect) {
    self.style = style
    bounds = frame
  }

  /// The part in which the bar hides the background at present.
  var opaquePart: Rect { state.map(style.opaquePart) ?? .empty }

  @_optimize(speed)
  func advance(to moment: Moment, damage: inout Damage) {
    if let state, state != moment.bar {
      var barDamage = Damage()
      style.addDamage(from: state, to: moment.bar, to: &barDamage)
      damage.add(barDamage.map { $0.intersection(bounds) })
    }
    state = moment.bar
  }

  func draw(on canvas: Canvas) {
    guard let state, bounds.intersects(canvas.clip) else { return }
    style.draw(state, on: canvas.clipped(to: bounds))
  }
}
