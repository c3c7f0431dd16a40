/// The colours of a display that has one byte for each pixel.
///
/// Each of red, green and blue has a few evenly spaced levels. A pixel's byte is the sum of each
/// level times that colour's step. In `palette`, for example, the highest red with the lowest green
/// and the second blue is 5 * 42 + 0 * 6 + 1 * 1 = 211.
package struct ColorCube: Equatable, Sendable {
  package struct Axis: Equatable, Sendable {
    package let levels: UInt8
    package let step: UInt8

    package init(levels: UInt8, step: UInt8) {
      self.levels = levels
      self.step = step
    }

    /// How much of this colour the pixel `index` has, from 0 to `UInt16.max`.
    package func intensity(of index: Int) -> UInt16 {
      let level = index / Int(step) % Int(levels)
      return UInt16(level * Int(UInt16.max) / (Int(levels) - 1))
    }
  }

  /// The cube for a display whose palette can be chosen. The eye is keenest for green.
  package static let palette = ColorCube(
    red: Axis(levels: 6, step: 42), green: Axis(levels: 7, step: 6), blue: Axis(levels: 6, step: 1))

  package let red: Axis
  package let green: Axis
  package let blue: Axis

  package init(red: Axis, green: Axis, blue: Axis) {
    self.red = red
    self.green = green
    self.blue = blue
  }

  package var colorCount: Int { Int(red.levels) * Int(green.levels) * Int(blue.levels) }
}
