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

  /// Returns how far apart two hues are, from 0 to half a turn, or nil if either colour is a grey.
  package func hueDistance(to other: Color) -> Float? {
    guard let own = hue, let others = other.hue else { return nil }
    return abs(own - others - (own - others).rounded())
  }

  /// The hue in turns from red, as in HSV.
  private var hue: Float? {
    let blue = channels.x
    let green = channels.y
    let red = channels.z
    let highest = max(red, green, blue)
    let spread = highest - min(red, green, blue)
    guard spread > 0.1 else { return nil }
    if highest == red { return (green - blue) / spread / 6 }
    return (highest == green ? (blue - red) / spread + 2 : (red - green) / spread + 4) / 6
  }
}
