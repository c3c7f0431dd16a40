import Graphics
import Settings

/// Draws a bar of one size and colour. A style rasterises all that it can when it is made, so that
/// a frame costs little.
protocol BarStyle: AnyObject {
  /// Draws the bar. The canvas is clipped to the bar's frame.
  func draw(_ bar: BarState, on canvas: Canvas)

  /// Adds every pixel that differs between the two states, and as few others as it can.
  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage)

  /// The part in which the background does not show through, and so need not be drawn.
  func opaquePart(of bar: BarState) -> Rect
}

extension BarStyle {
  func opaquePart(of bar: BarState) -> Rect { .empty }
}

/// What the layout and the timeline need to know about a style, and the way to make a bar of it.
struct StyleEntry {
  /// The shape of a bar, which decides how it is laid out.
  enum Form {
    /// The bar has a spinner before it and a seal after it, and large figures beside it.
    case beam
    case straight
    /// The bar's frame is square, and has the percentage in its centre.
    case round
    /// The bar's frame is square, with the logo inside it and the percentage below it.
    case tile
  }

  /// The value of `bar.style` that chooses the style.
  let name: String
  let form: Form
  /// The thickness in points, where the settings give none.
  var thickness: Double = 8
  /// Whether the style draws a shimmer.
  var shimmers = false
  let make: (BarContext) -> any BarStyle
}

/// Everything that a bar is made from.
struct BarContext {
  private static let runnerLightening: Float = 0.15
  private static let runnerOpacity: Float = 0.5

  let frame: Rect
  /// A straight bar's height or a ring's stroke, in pixels.
  let thickness: Int
  /// The colour of the fill, which changes with the outcome.
  let color: Color
  /// The logo at its place on the screen, if there is one and the bar is a tile.
  let logo: Paint?
  let isOutcome: Bool
  /// The width of the seal that `beam` leaves room for, in pixels.
  let sealSide: Int
  let stage: Stage

  var settings: Settings { stage.settings }
  var trackColor: Color { stage.palette.track }

  /// The runner is faint, so that it is not taken for progress, and pale, so that it shows on the
  /// fill too.
  var runnerColor: Color {
    color.lightened(by: BarContext.runnerLightening).faded(to: BarContext.runnerOpacity)
  }

  /// Converts a length to pixels. A percentage is taken of the bar's width.
  func pixels(_ length: Length) -> Double {
    stage.metrics.pixels(length, of: frame.width)
  }
}
