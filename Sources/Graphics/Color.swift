/// An sRGB colour with an alpha. Each channel is in 0...1, and is not premultiplied.
package struct Color: Equatable, Sendable {
  /// Blue, green, red and alpha, which is the order of a pixel's bytes.
  var channels: SIMD4<Float>

  package static let white = Color(argb: 0xFFFF_FFFF)
  package static let black = Color(argb: 0xFF00_0000)

  init(channels: SIMD4<Float>) {
    self.channels = channels
  }

  /// Makes a colour from 0xAARRGGBB.
  package init(argb: UInt32) {
    let levels = SIMD4(argb, argb >> 8, argb >> 16, argb >> 24) & 0xFF
    channels = SIMD4<Float>(levels) / 255
  }

  package var alpha: Float { channels.w }

  /// The channels with blue, green and red multiplied by the alpha.
  var premultiplied: SIMD4<Float> { channels * SIMD4(alpha, alpha, alpha, 1) }

  /// The colour as a premultiplied ARGB pixel.
  package var pixel: UInt32 { packPixel(premultiplied * 255) }

  /// Returns the colour that lies `share` of the way from this one to `other`.
  package func mixed(with other: Color, share: Float) -> Color {
    Color(channels: channels + (other.channels - channels) * share)
  }

  /// Returns how this colour looks on the opaque colour `ground`.
  package func over(_ ground: Color) -> Color {
    var opaque = self
    opaque.channels.w = 1
    return ground.mixed(with: opaque, share: alpha)
  }

  /// Returns this colour with its alpha multiplied by `opacity`.
  package func faded(to opacity: Float) -> Color {
    Color(channels: channels * SIMD4(1, 1, 1, opacity))
  }

  /// Returns this colour with its red, green and blue multiplied by `share`.
  package func darkened(to share: Float) -> Color {
    Color(channels: channels * SIMD4(share, share, share, 1))
  }

  /// Returns this colour with `amount` added to its red, green and blue, each up to 1.
  package func lightened(by amount: Float) -> Color {
    Color(channels: pointwiseMin(channels + SIMD4(amount, amount, amount, 0), .one))
  }

  /// Returns the colour at `position`, 0...1, of a gradient with evenly spaced `stops`.
  package static func along(_ stops: [Color], at position: Float) -> Color {
    guard stops.count > 1 else { return stops.first ?? Color(argb: 0) }
    let place = position * Float(stops.count - 1)
    let index = min(Int(place), stops.count - 2)
    let before = stops[index].channels
    let after = stops[index + 1].channels
    return Color(channels: before + (after - before) * (place - Float(index)))
  }
}

/// Packs premultiplied channels of 0...255 into a pixel. A channel is rounded up if its fraction
/// is at least `1 - threshold`.
func packPixel(_ levels: SIMD4<Float>, threshold: Float = 0.5) -> UInt32 {
  func byte(_ level: Float) -> UInt32 {
    UInt32(max(0, min(level + threshold, 255)))
  }
  return byte(levels.x) | byte(levels.y) << 8 | byte(levels.z) << 16 | byte(levels.w) << 24
}
