import Graphics
import Settings

/// Draws a bar of one size and colour. It rasterises what it can when it is made.
protocol BarStyle: AnyObject {
  /// Stays inside the bar's frame.
  func draw(_ bar: BarState, on canvas: Canvas)
  /// Adds every pixel that differs between the two, and as few others as it can.
  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage)
  /// Where the background never shows through, and so need not be drawn.
  var opaquePart: Rect { get }
}

extension BarStyle {
  var opaquePart: Rect { .empty }
}

/// What the layout needs to know of a style.
struct StyleEntry {
  enum Form {
    case straight
    /// Square, with the percentage in its centre.
    case round
    /// Square, with the logo inside and the percentage below.
    case tile
  }

  let name: String
  let form: Form
  /// In points.
  var thickness: Double = 8
  var shimmers = false
  let make: (BarContext) -> any BarStyle
}

/// What a style is made from.
struct BarContext {
  let frame: Rect
  /// In pixels: a straight bar's height, or a ring's stroke.
  let thickness: Int
  /// That of the fill, which the outcome changes.
  let color: Color
  /// Only for a tile, and already in its place.
  let logo: Paint?
  let settings: Settings
  let metrics: Metrics

  var track: Color { Color(argb: settings.bar.track) }
  /// Faint, so that it is not taken for progress, and pale, so that it shows on the fill too.
  var runnerColor: Color { color.lightened(by: 0.15).faded(to: 0.5) }

  func pixels(_ length: Length) -> Double { metrics.pixels(length, of: frame.width) }
}
