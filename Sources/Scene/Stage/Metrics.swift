import CSystem
import Graphics
import Settings
import System

/// Turns lengths into pixels for one screen.
struct Metrics {
  /// The number of points along a screen's shorter side, unless the screen is small.
  private static let pointsPerSide = 400.0
  /// A screen counts as small if its shorter side has fewer pixels than this.
  private static let smallSide = 480.0
  /// The size of a point in pixels where the shorter side is exactly `smallSide`.
  private static let pointAtSmallSide = 1.2
  /// On a small screen, a point shrinks with this power of the shorter side.
  private static let shrinkingExponent = 0.38

  let screen: Size
  /// The size of a point, in pixels.
  ///
  /// On a small screen a point shrinks more slowly than the screen does, to keep text readable. For
  /// example, it is 2.7 pixels at 1920x1080, 1.2 at 800x480, and still 0.92 at 320x240.
  let pixelsPerPoint: Double

  init(_ screen: Size) {
    self.screen = screen
    let side = Double(min(screen.width, screen.height))
    if side >= Metrics.smallSide {
      pixelsPerPoint = side / Metrics.pointsPerSide
    } else {
      let shrinkage = pow(side / Metrics.smallSide, Metrics.shrinkingExponent)
      pixelsPerPoint = Metrics.pointAtSmallSide * shrinkage
    }
  }

  /// Converts a length to pixels. A percentage is taken of `whole` pixels.
  func pixels(_ length: Length, of whole: Int) -> Double {
    switch length {
    case .points(let points): points * pixelsPerPoint
    case .pixels(let pixels): pixels
    case .percent(let percent): percent / 100 * Double(whole)
    }
  }

  /// Converts points to whole pixels.
  func points(_ points: Double) -> Int {
    Int(nearest: points * pixelsPerPoint)
  }

  /// Converts a horizontal length to whole pixels. A percentage is taken of the screen's width.
  func across(_ length: Length) -> Int {
    Int(nearest: pixels(length, of: screen.width))
  }

  /// Converts a vertical length to whole pixels. A percentage is taken of the screen's height.
  func down(_ length: Length) -> Int {
    Int(nearest: pixels(length, of: screen.height))
  }
}
