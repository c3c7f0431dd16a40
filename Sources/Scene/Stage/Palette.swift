import Graphics
import Settings

/// Every colour on the screen. Those that the settings leave open follow from the background.
struct Palette {
  /// The colours that were chosen by eye for a dark and a light ground. All are exact in RGB565.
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
    let done: ARGB
    let failed: ARGB
    let warning: ARGB
    let ink: ARGB

    static let dark = Tokens(
      ground: 0xFF08_0C10, text: 0xFFF7_F7F7, accent: 0xFF63_AAFF, track: 0xFF29_3039,
      surface: 0xFF18_1C21, soft: 0xFFA5_AEBD, softOnPicture: 0xFFD6_DBE7, edge: 0xFF6B_7584,
      deep: 0xFF63_71FF, tip: 0xFFE7_F7FF, done: 0xFF42_D78C, failed: 0xFFFF_756B,
      warning: 0xFFFF_C352, ink: 0xFF08_0C10)
    static let light = Tokens(
      ground: 0xFFF7_F7F7, text: 0xFF10_1421, accent: 0xFF18_5DDE, track: 0xFFD6_DBE7,
      surface: 0xFFE7_EBEF, soft: 0xFF52_5D6B, softOnPicture: 0xFF29_3039, edge: 0xFF73_7D8C,
      deep: 0xFF10_71D6, tip: 0xFF21_208C, done: 0xFF08_7942, failed: 0xFFBD_2421,
      warning: 0xFF94_5900, ink: 0xFFFF_FFFF)
  }

  /// Black and white contrast equally with a colour of this luminance.
  private static let middleLuminance: Float = 0.179
  /// On a ground where the usual text has less contrast than this, the text is black or white.
  private static let comfortableContrast: Float = 7
  /// A shape needs less contrast than a letter.
  private static let contrastOfShapes: Float = 3
  // These are shares of the way from the ground to the text.
  private static let surfaceShare: Float = 0.07
  private static let trackShare: Float = 0.15
  private static let edgeShare: Float = 0.45
  private static let softShare: Float = 0.65
  /// A colour moves towards the text in so many steps.
  private static let steps = 20
  /// Lesser text is a text colour that the settings give, with these opacities.
  private static let softOpacity: Float = 0.68
  private static let softOpacityOnPicture: Float = 0.86
  private static let veilOpacity: Float = 0.6
  private static let flatTipShare: Float = 0.25
  /// An accent whose hue is no more turns than this from a failure's would make a focus look like one.
  private static let nearestHue: Float = 30.0 / 360
  /// At this opacity a one-bit screen shows a colour as a loose dither.
  private static let oneBitTrackOpacity: Float = 0.14

  /// The background's colour, or the middle of its gradient.
  let ground: Color
  /// The colour that a scrim is made of, which the text is readable on.
  let scrim: Color
  var text: Color
  /// The colour of lesser text.
  var soft: Color
  /// The ground of the tray.
  var surface: Color
  var track: Color
  /// The colour of a waiting row's mark.
  var edge: Color
  // The fill of `beam` runs through these three colours.
  var deep: Color
  var accent: Color
  var tip: Color
  /// The colour of the answer that Enter would choose.
  var focus: Color
  var done: Color
  var failed: Color
  /// The colour of the plug, and of what was skipped or never ran.
  var warning: Color
  /// The colour of what stands on a seal or on a lit button.
  var ink: Color
  /// Whether the fill is in one colour, which is a brand's, up to a short tip.
  let isFillFlat: Bool
  /// Whether a flat fill is so near to the track that it needs an outline.
  let isFillFaint: Bool

  init(_ settings: Settings, isOnPicture: Bool) {
    func color(_ value: ARGB?) -> Color? { value.map { Color(argb: $0) } }
    let ground = Color(argb: settings.background.middleColor | 0xFF00_0000)
    let setText = color(settings.text.color)
    let isDark =
      setText.map { $0.luminance > Palette.middleLuminance }
      ?? (ground.luminance < Palette.middleLuminance)
    let tokens = isDark ? Tokens.dark : Tokens.light
    let isBuilt = settings.background.colors == [tokens.ground]
    // A theme that sets all of these has a palette of its own, which the tokens complete.
    let isComplete =
      isBuilt
      || ![
        settings.text.color, settings.bar.track, settings.bar.doneColor, settings.bar.failedColor,
      ].contains(nil)
    let pure = isDark ? Color.white : .black
    let isCramped =
      setText == nil && Color(argb: tokens.text).contrast(on: ground) < Palette.comfortableContrast
    let text = setText ?? (isCramped ? pure : Color(argb: tokens.text))
    // Mixing towards the text would take away contrast that a cramped ground cannot spare.
    let far = isCramped ? (isDark ? Color.black : .white) : text
    let usualTrack =
      isBuilt ? Color(argb: tokens.track) : ground.mixed(with: far, share: Palette.trackShare)

    /// Moves a colour towards the text until it can be read on the ground and on the track.
    func readable(_ start: Color, isShape: Bool = false) -> Color {
      let contrast = isShape ? Palette.contrastOfShapes : Color.readableContrast
      let tries = (0..<Palette.steps).lazy.map {
        start.mixed(with: text, share: Float($0) / Float(Palette.steps))
      }
      return tries.first { min($0.contrast(on: ground), $0.contrast(on: usualTrack)) >= contrast }
        ?? text
    }
    func signal(_ token: ARGB) -> Color {
      isComplete ? Color(argb: token) : readable(Color(argb: token))
    }

    self.ground = ground
    self.text = text
    scrim =
      text.contrast(on: ground) >= Color.readableContrast ? ground : Color(argb: tokens.ground)
    ink = isComplete ? Color(argb: tokens.ink) : scrim
    done = color(settings.bar.doneColor) ?? signal(tokens.done)
    failed = color(settings.bar.failedColor) ?? signal(tokens.failed)
    warning = signal(tokens.warning)
    if isBuilt {
      surface = Color(argb: tokens.surface)
      soft = Color(argb: tokens.soft)
      edge = Color(argb: tokens.edge)
    } else {
      surface = ground.mixed(with: far, share: Palette.surfaceShare)
      soft = readable(ground.mixed(with: text, share: Palette.softShare))
      edge =
        isComplete
        ? Color(argb: tokens.edge)
        : readable(ground.mixed(with: text, share: Palette.edgeShare), isShape: true)
    }
    let hasOwnText = text != Color(argb: tokens.text)
    track = color(settings.bar.track) ?? usualTrack
    if isOnPicture {
      soft =
        hasOwnText
        ? text.faded(to: Palette.softOpacityOnPicture) : Color(argb: tokens.softOnPicture)
      surface = scrim.faded(to: Palette.veilOpacity)
      if track == usualTrack { track = surface }
    } else if setText != nil && (hasOwnText || !isBuilt) {
      let faded = text.faded(to: Palette.softOpacity)
      if isComplete || faded.contrast(on: ground) >= Color.readableContrast { soft = faded }
    }
    soft = color(settings.text.secondaryColor) ?? soft
    if !isOnPicture { surface = Palette.surface(surface, carrying: soft, on: ground) }

    accent =
      color(settings.bar.color) ?? readable(Color(argb: tokens.accent), isShape: true)
    isFillFlat = accent != Color(argb: tokens.accent)
    isFillFaint = isFillFlat && accent.contrast(on: track.over(ground)) < Palette.contrastOfShapes
    deep = isFillFlat ? accent : Color(argb: tokens.deep)
    tip =
      isFillFlat ? accent.mixed(with: pure, share: Palette.flatTipShare) : Color(argb: tokens.tip)
    let isAlarming = accent.hueDistance(to: failed) ?? 1 <= Palette.nearestHue
    focus = isAlarming || accent.contrast(on: ground) < Color.readableContrast ? text : accent
  }

  /// Moves a surface towards the ground until the text on it can be read, if that is of any use.
  private static func surface(_ start: Color, carrying text: Color, on ground: Color) -> Color {
    let tries = (0..<steps).lazy.map { start.mixed(with: ground, share: Float($0) / Float(steps)) }
    return tries.first { text.contrast(on: $0) >= Color.readableContrast } ?? start
  }

  /// These colours for a one-bit screen, where all is either ink or ground.
  var inOneBit: Palette {
    let pen = ground.luminance > Palette.middleLuminance ? Color.black : .white
    var palette = self
    palette.text = pen
    palette.soft = pen
    palette.track = pen.faded(to: Palette.oneBitTrackOpacity)
    palette.surface = ground
    palette.edge = pen
    palette.deep = pen
    palette.accent = pen
    palette.tip = pen
    palette.focus = pen
    palette.done = pen
    palette.failed = pen
    palette.warning = pen
    palette.ink = ground
    return palette
  }
}
