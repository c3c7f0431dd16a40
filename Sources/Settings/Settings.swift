import System

/// Every setting as a plain value. The initial values here are only placeholders: defaults and
/// meanings are in `KeyTable`.
package struct Settings: Equatable, Sendable {
  /// The centre of an element; nil leaves it to the layout.
  package struct Place: Equatable, Sendable {
    package init() {}

    package var x: Length?
    package var y: Length?
  }

  package struct Background: Equatable, Sendable {
    package var colors: [ARGB] = []
    package var image = ""
    package var fit = ImageFit.fill
  }

  package struct Logo: Equatable, Sendable {
    package var image = ""
    package var width: Length?
    package var height: Length?
    package var place = Place()
  }

  package struct Bar: Equatable, Sendable {
    package var style = ""
    package var color: ARGB = 0
    package var track: ARGB = 0
    package var doneColor: ARGB = 0
    package var failedColor: ARGB = 0
    package var width: Length?
    package var thickness: Length?
    package var place = Place()
    package var segments = 1
    package var gap = Length.points(0)
    package var rim = Length.points(0)
    package var inset: Length?
    package var veil: ARGB = 0
    package var easing = Easing.none
    package var duration = MotionDuration.distance
    package var isMonotonic = false
    package var shimmers = false
    package var busyMoves: Bool?
    package var busyPeriod: Double = 1
    package var stallTime: Double = 0

    package var hasIdleMotion: Bool { busyMoves ?? shimmers }
  }

  /// Lengths are in tenths of the bar's thickness.
  package struct Retro: Equatable, Sendable {
    package var radius: Double = 0
    package var border: Double = 0
    package var borderColors: [ARGB] = []
    package var shadow: ARGB = 0
    package var shadowBlur: Double = 0
    package var shadowOffset: Double = 0
    package var glare: ARGB = 0
    package var shimmer: ARGB = 0
    package var shimmerGlow: Double = 0
    package var shimmerTime: Double = 1
    package var shimmerRest: Double = 0
  }

  package struct Text: Equatable, Sendable {
    package var color: ARGB = 0
    package var secondaryColor: ARGB?
    package var fonts: [String] = []
    package var titleFonts: [String] = []
    package var showsPercent = false
    package var showsEstimate = false
    package var smallSize = Length.points(0)
  }

  package struct Label: Equatable, Sendable {
    package var text = ""
    package var size = Length.points(0)
    package var lines = 1
    package var place = Place()
  }

  package struct Words: Equatable, Sendable {
    package var percent = ""
    package var done = ""
    package var failed = ""
    package var step = ""
    package var exitStatus = ""
    package var stalled = ""
    package var secondsLeft = ""
    package var minutesLeft = ""
    package var hoursLeft = ""
    package var rate = ""
    package var units = ""
    package var decimalMark = ""
  }

  /// What can be set for all screens, and again for one. Nil takes the choice for all.
  package struct Screen: Equatable, Sendable {
    package var rotation: Int?
    package var mode: ModeChoice?
    package var format: FormatChoice?
    package var isEnabled: Bool?
  }

  package struct NamedScreen: Equatable, Sendable {
    package var name: String
    package var screen = Screen()
  }

  package struct Display: Equatable, Sendable {
    package var all = Screen()
    package var named: [NamedScreen] = []
    package var margin = Length.points(0)
    package var frameRate: Double?
    package var buffers: Int?
    package var usesAtomic = false

    package func screen(named name: String) -> Screen {
      guard let own = named.first(where: { $0.name == name.asciiLowercased })?.screen else {
        return all
      }
      return Screen(
        rotation: own.rotation ?? all.rotation, mode: own.mode ?? all.mode,
        format: own.format ?? all.format, isEnabled: own.isEnabled ?? all.isEnabled)
    }
  }

  package var theme = ""
  package var background = Background()
  package var logo = Logo()
  package var bar = Bar()
  package var retro = Retro()
  package var text = Text()
  package var title = Label()
  package var percent = Label()
  package var message = Label()
  package var footer = Label()
  package var logLines = 0
  package var words = Words()
  package var display = Display()
}

extension Settings {
  /// The images and fonts that they name.
  package var assetPaths: [String] {
    ([background.image, logo.image] + text.fonts + text.titleFonts).filter { !$0.isEmpty }
  }
}
