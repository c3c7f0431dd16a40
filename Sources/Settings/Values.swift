/// A colour as 0xAARRGGBB, not premultiplied.
package typealias ARGB = UInt32

package enum Length: Equatable, Sendable {
  /// A unit that grows with the screen.
  case points(Double)
  case pixels(Double)
  /// Of the screen's width or height, whichever the key measures along.
  case percent(Double)
}

package enum Easing: Equatable, Sendable {
  case smooth
  case none
  case bezier(Double, Double, Double, Double)
}

package enum MotionDuration: Equatable, Sendable {
  case seconds(Double)
  /// One second for the whole bar.
  case distance
}

package enum ImageFit: Sendable {
  case fill
  case fit
  case center
}

package enum ModeChoice: Equatable, Sendable {
  case current
  case preferred
  case size(width: Int, height: Int, hertz: Double?)
}

package enum FormatChoice: Sendable {
  case xrgb8888
  case xbgr8888
  case rgb888
  case rgb565
  case rgb666
}
