import CSystem
import Graphics
import Settings

/// Turns lengths into pixels for one screen.
struct Metrics {
  let screen: Size
  /// Pixels to a point: 1/400 of the shorter side. Below 480 pixels it shrinks more slowly than
  /// the screen does, to keep a small panel readable.
  let point: Double

  init(_ screen: Size) {
    self.screen = screen
    let side = Double(min(screen.width, screen.height))
    point = side >= 480 ? side / 400 : 1.2 * pow(side / 480, 0.38)
  }

  /// A percentage is one of `whole`.
  func pixels(_ length: Length, of whole: Int) -> Double {
    switch length {
    case .points(let points): points * point
    case .pixels(let pixels): pixels
    case .percent(let percent): percent / 100 * Double(whole)
    }
  }

  func points(_ points: Double) -> Int { Int(nearest: points * point) }
  func across(_ length: Length) -> Int { Int(nearest: pixels(length, of: screen.width)) }
  func down(_ length: Length) -> Int { Int(nearest: pixels(length, of: screen.height)) }
}
