/// A colour as 0xAARRGGBB, not premultiplied.
package typealias ARGB = UInt32

/// A length on the screen, in the unit in which it was written.
package enum Length: Equatable, Sendable {
  /// A length in points, a unit that grows with the screen.
  case points(Double)
  case pixels(Double)
  /// A percentage of the screen's width or height, whichever the key measures along.
  case percent(Double)
}

/// The curve along which the bar moves to a new value.
package enum Easing: Equatable, Sendable {
  case smooth
  /// The bar jumps to the new value.
  case none
  /// A cubic Bézier curve with the control points x1, y1, x2 and y2, as in CSS.
  case bezier(Double, Double, Double, Double)
}

/// How long the bar takes to move to a new value.
package enum MotionDuration: Equatable, Sendable {
  case seconds(Double)
  /// The time is in proportion to the distance, and is one second for the whole bar.
  case distance
}

/// How the background image is fitted to the screen.
package enum ImageFit: Sendable {
  /// The image covers the screen, and is cropped if its shape differs.
  case fill
  /// The image is scaled so that all of it shows.
  case fit
  /// The image is centred and not scaled.
  case center
}

/// The outline of the panel.
package enum Shape: Sendable {
  case rectangle
  case round
}

/// Which set of anchors a screen uses if it is large enough for both.
package enum AnchorChoice: Sendable {
  case regular
  /// The logo is large, the bar is short, and there are no figures.
  case splash
}

/// How a checklist ends.
package enum OutcomeChoice: Sendable {
  case plain
  /// A large verdict stands beside all rows.
  case results
}

/// Where the column of logo, title and bar stands.
package enum Alignment: Sendable {
  case center
  /// The column stands on the side at which lines of text start.
  case start
}

/// The direction in which lines are read, and in which the bar fills.
package enum Direction: Sendable {
  case leftToRight
  case rightToLeft
}

/// The states that can have a `[when.STATE]` section.
package enum StateName: String, CaseIterable, Sendable {
  case busy
  case running
  case done
  case failed
  case notice
  case asking
}

/// The display mode that is asked for.
package enum ModeChoice: Equatable, Sendable {
  /// The mode that is already active, if there is one.
  case current
  /// The mode that the display prefers.
  case preferred
  /// A mode of this size in pixels. If `hertz` is nil, no refresh rate is asked for.
  case size(width: Int, height: Int, hertz: Double?)
}

/// The pixel format that is asked for.
package enum FormatChoice: Sendable {
  case xrgb8888
  case xbgr8888
  case rgb888
  case rgb565
  /// Colours are dithered for an 18-bit panel.
  case rgb666
  /// The picture is drawn in black and white, in whatever format the display has.
  case mono
}
