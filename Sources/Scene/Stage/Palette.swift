import Graphics
import Settings

/// Every colour on the screen. The settings give six, and the others follow from those.
struct Palette {
  /// The colours that were chosen by eye to go with a built-in theme. All are exact in RGB565.
  private struct Tokens {
    let ground: ARGB
    let text: ARGB
    let accent: ARGB
    let track: ARGB
    let surface: ARGB
    let soft: ARGB
    let softOnPicture: ARGB
    let edge: ARGB
    let deep: ARGB
    let tip: ARGB
    let warning: ARGB
    let ink: ARGB

    static let dark = Tokens(
      ground: 0xFF08_0C10, text: 0xFFF7_F7F7, accent: 0xFF63_AAFF, track: 0xFF29_3039,
      surface: 0xFF18_1C21, soft: 0xFFA5_AEBD, softOnPicture: 0xFFD6_DBE7, edge: 0xFF6B_7584,
      deep: 0xFF63_71FF,
      tip: 0xFFE7_F7FF, warning: 0xFFFF_C352, ink: 0xFF08_0C10)
    static let light = Tokens(
      ground: 0xFFF7_F7F7, text: 0xFF10_1421, accent: 0xFF18_5DDE, track: 0xFFD6_DBE7,
      surface: 0xFFE7_EBEF, soft: 0xFF52_5D6B, softOnPicture: 0xFF29_3039, edge: 0xFF73_7D8C,
      deep: 0xFF10_71D6,
      tip: 0xFF21_208C, warning: 0xFF94_5900, ink: 0xFFFF_FFFF)
  }

  /// Text that is brighter than this stands out more from black than from white.
  private static let middleLuminance: Float = 0.18
  // These opacities and shares give the colours that no token covers.
  private static let softOpacity: Float = 0.68
  private static let softOpacityOnPicture: Float = 0.86
  private static let surfaceOpacity: Float = 0.07
  private static let veilOpacity: Float = 0.6
  private static let tipShare: Float = 0.85
  private static let hueTurn = 20.0 / 360
  /// At this opacity a one-bit screen shows a colour as a loose dither.
  private static let oneBitTrackOpacity: Float = 0.14

  /// The colour that a scrim is made of, which the text is readable on.
  let scrim: Color
  var text: Color
  /// The colour of lesser text.
  var soft: Color
  /// The ground of the tray.
  let surface: Color
  var track: Color
  /// The colour of a waiting row's mark.
  var edge: Color
  // The fill of `beam` runs through these three colours.
  var deep: Color
  var accent: Color
  var tip: Color
  var done: Color
  var failed: Color
  /// The colour of the plug.
  var warning: Color
  /// The colour of the tick and the exclamation mark on a seal.
  var ink: Color

  init(_ settings: Settings, isOnPicture: Bool) {
    let ground = Color(argb: settings.background.middleColor | 0xFF00_0000)
    let text = Color(argb: settings.text.color)
    let isDark = text.luminance > Palette.middleLuminance
    let tokens = isDark ? Tokens.dark : Tokens.light
    let hasOwnGround = settings.background.colors != [tokens.ground]
    let hasOwnText = settings.text.color != tokens.text

    self.text = text
    scrim =
      text.contrast(on: ground) >= Color.readableContrast ? ground : Color(argb: tokens.ground)
    accent = Color(argb: settings.bar.color)
    track = Color(argb: settings.bar.track)
    done = Color(argb: settings.bar.doneColor)
    failed = Color(argb: settings.bar.failedColor)
    edge = Color(argb: tokens.edge)
    warning = Color(argb: tokens.warning)
    ink = Color(argb: tokens.ink)

    if isOnPicture {
      soft =
        hasOwnText
        ? text.faded(to: Palette.softOpacityOnPicture) : Color(argb: tokens.softOnPicture)
      surface = scrim.faded(to: Palette.veilOpacity)
      if settings.bar.track == tokens.track { track = surface }
    } else {
      soft =
        hasOwnText || hasOwnGround ? text.faded(to: Palette.softOpacity) : Color(argb: tokens.soft)
      surface = hasOwnGround ? text.faded(to: Palette.surfaceOpacity) : Color(argb: tokens.surface)
    }
    if let secondary = settings.text.secondaryColor { soft = Color(argb: secondary) }

    if settings.bar.color == tokens.accent {
      deep = Color(argb: tokens.deep)
      tip = Color(argb: tokens.tip)
    } else {
      // Of the two neighbouring hues, the one that is nearer to the ground makes the fill gain
      // light.
      let forward = accent.turningHue(by: Palette.hueTurn)
      let backward = accent.turningHue(by: -Palette.hueTurn)
      deep = (forward.luminance < backward.luminance) == isDark ? forward : backward
      tip = accent.mixed(with: isDark ? .white : text, share: Palette.tipShare)
    }
  }

  /// These colours for a one-bit screen, where all is either ink or ground.
  func inOneBit(on ground: Color) -> Palette {
    let pen = ground.luminance > Palette.middleLuminance ? Color(argb: 0xFF00_0000) : .white
    var palette = self
    palette.text = pen
    palette.soft = pen
    palette.track = pen.faded(to: Palette.oneBitTrackOpacity)
    palette.edge = pen
    palette.deep = pen
    palette.accent = pen
    palette.tip = pen
    palette.done = pen
    palette.failed = pen
    palette.warning = pen
    palette.ink = ground
    return palette
  }
}
