import CSystem

// The formulas for luminance and contrast are those of WCAG 2.
extension Color {
  /// The least contrast at which small text is easy to read.
  package static let readableContrast: Float = 4.5

  /// How bright the colour looks, from 0 for black to 1 for white.
  package var luminance: Float {
    func linear(_ level: Float) -> Float {
      level <= 0.04045 ? level / 12.92 : Float(pow(Double((level + 0.055) / 1.055), 2.4))
    }
    return 0.0722 * linear(channels.x) + 0.7152 * linear(channels.y) + 0.2126 * linear(channels.z)
  }

  /// A quick estimate of `luminance`, which is good enough to compare two colours.
  package var roughLuminance: Float { (channels * channels * [0.0722, 0.7152, 0.2126, 0]).sum() }

  /// Returns the contrast of this colour on the opaque colour `ground`, from 1 to 21.
  package func contrast(on ground: Color) -> Float {
    let flare: Float = 0.05
    let ratio = (over(ground).luminance + flare) / (ground.luminance + flare)
    return max(ratio, 1 / ratio)
  }

  /// Returns this colour with its hue turned, which is a turn about the line of the greys.
  package func turningHue(by turns: Double) -> Color {
    let angle = direction(turns: turns)
    let sine = angle.x
    let cosine = -angle.y
    let gray = (channels.x + channels.y + channels.z) / 3
    let next = SIMD4(channels.y, channels.z, channels.x, 0)
    let previous = SIMD4(channels.z, channels.x, channels.y, 0)
    let sideways = (next - previous) / Float(3).squareRoot()
    var turned = (channels - gray) * cosine + sideways * sine + gray
    turned.w = alpha
    return Color(channels: pointwiseMin(pointwiseMax(turned, .zero), .one))
  }
}
