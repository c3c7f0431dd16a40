/// sRGB, each channel 0...1, not premultiplied.
package struct Color: Equatable, Sendable {
  /// Blue, green, red, alpha: the order of a pixel's bytes.
  var channels: SIMD4<Float>

  package static let white = Color(argb: 0xFFFF_FFFF)

  init(channels: SIMD4<Float>) { self.channels = channels }

  package init(argb: UInt32) {
    channels = SIMD4<Float>(SIMD4(argb, argb >> 8, argb >> 16, argb >> 24) & 255) / 255
  }

  package var alpha: Float { channels.w }

  package func faded(to opacity: Float) -> Color { Color(channels: channels * [1, 1, 1, opacity]) }

  package func darkened(to share: Float) -> Color {
    Color(channels: channels * [share, share, share, 1])
  }

  package func lightened(by amount: Float) -> Color {
    Color(channels: pointwiseMin(channels + [amount, amount, amount, 0], .one))
  }

  var premultiplied: SIMD4<Float> { channels * [alpha, alpha, alpha, 1] }

  /// The colour at `position` 0...1 of evenly spaced `stops`.
  static func along(_ stops: [Color], at position: Float) -> Color {
    guard stops.count > 1 else { return stops.first ?? Color(argb: 0) }
    let place = position * Float(stops.count - 1)
    let index = min(Int(place), stops.count - 2)
    let from = stops[index].channels
    let to = stops[index + 1].channels
    return Color(channels: from + (to - from) * (place - Float(index)))
  }
}

/// Premultiplied channels of 0...255 as a pixel. Each rounds up from `1 - threshold`.
func packPixel(_ levels: SIMD4<Float>, threshold: Float = 0.5) -> UInt32 {
  func level(_ value: Float) -> UInt32 { UInt32(max(0, min(value + threshold, 255))) }
  return level(levels.x) | level(levels.y) << 8 | level(levels.z) << 16 | level(levels.w) << 24
}

/// The 8x8 Bayer matrix: 0..<64, evenly spread. It is fixed to the screen, so that a partial
/// repaint matches what lies around it.
func ditherThreshold(x: Int, y: Int) -> Int {
  let mixed = x ^ y
  return (mixed & 1) << 5 | (y & 1) << 4 | (mixed & 2) << 2 | (y & 2) << 1 | (mixed & 4) >> 1
    | (y & 4) >> 2
}
