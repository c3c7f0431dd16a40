import System

/// Every setting as a plain value.
///
/// The initial values here are only placeholders. The defaults and the help for each field are in
/// `KeyTable`. Times are in seconds, an empty path means no file, and nil stands for `auto`.
package struct Settings: Equatable, Sendable {
  /// The centre of an element. A coordinate that is nil is left to the layout.
  package struct Place: Equatable, Sendable {
    package init() {}

    package var x: Length?
    package var y: Length?
  }

  /// The settings of `[background]`.
  package struct Background: Equatable, Sendable {
    /// One flat colour, or the colours of a gradient from top to bottom.
    package var colors: [ARGB] = []
    package var image = ""
    package var fit = ImageFit.fill
    package var place = Place()
    /// How much of the colour is laid over the image, from 0 to 1.
    package var scrim: Double?
    /// Whether the image is artwork, which nothing is drawn on.
    package var isArtwork: Bool?
    /// Whether the firmware's logo, if the machine has one, takes the place of all that.
    package var prefersFirmware = false

    /// The mean of the top and the bottom colour.
    package var middleColor: ARGB {
      // Without its lowest bit, each channel can be halved in place.
      let allButLowestBits: ARGB = 0xFEFE_FEFE
      let top = (colors.first ?? 0) & allButLowestBits
      let bottom = (colors.last ?? 0) & allButLowestBits
      return top / 2 + bottom / 2
    }
  }

  /// The settings of `[logo]`.
  package struct Logo: Equatable, Sendable {
    /// `logo.image = firmware` stands for this path, where the kernel has the logo of the BGRT
    /// table.
    package static let firmwareImage = "/sys/firmware/acpi/bgrt/image"

    package var image = ""
    /// How many of the numbered frames are played in a second.
    package var frameRate = 30.0
    package var width: Length?
    package var height: Length?
    package var place = Place()
  }

  /// The settings of `[layout]`.
  package struct Layout: Equatable, Sendable {
    package var anchors = AnchorChoice.regular
    package var alignment = Alignment.center
    package var direction: Direction?
    package var outcome = OutcomeChoice.plain
    /// The left, top, right and bottom edge of the part of the screen that nothing is drawn on.
    package var artwork: [Length]?
  }

  /// The settings of `[bar]`.
  package struct Bar: Equatable, Sendable {
    package var style = ""
    package var color: ARGB?
    /// The colour of the empty part.
    package var track: ARGB?
    package var doneColor: ARGB?
    package var failedColor: ARGB?
    package var width: Length?
    package var thickness: Length?
    package var place = Place()
    package var segments = 1
    package var gap = Length.points(0)
    /// The width of the track that stays on each side of a ring's progress.
    package var rim = Length.points(0)
    package var inset: Length?
    /// The colour over the unfinished part of `pie`.
    package var veil: ARGB = 0
    package var easing = Easing.none
    package var duration: MotionDuration?
    /// Whether values below the highest so far are ignored.
    package var isMonotonic = false
    package var shimmers = false
    /// Whether the busy look moves. Nil leaves that to `shimmers`.
    package var busyMoves: Bool?
    package var busyPeriod: Double?
    /// How long the bar must be still before `Words.stalled` is shown. 0 means never.
    package var stallTime: Double = 0

    /// Whether the busy look moves, with `auto` resolved.
    package var busyLookMoves: Bool { busyMoves ?? shimmers }
  }

  /// The settings of `[retro]`. Its lengths are in tenths of the bar's thickness.
  package struct Retro: Equatable, Sendable {
    package var radius: Double = 0
    package var border: Double = 0
    package var borderColors: [ARGB] = []
    package var shadow: ARGB = 0
    package var shadowBlur: Double = 0
    package var shadowOffset: Double = 0
    /// The colour over the upper half of the fill.
    package var glare: ARGB = 0
    package var shimmer: ARGB = 0
    package var shimmerGlow: Double = 0
    /// How long the shimmer takes to cross the bar.
    package var shimmerTime: Double = 1
    /// The pause between two crossings.
    package var shimmerRest: Double = 0
  }

  /// The settings of `[text]`, which apply to all text on the screen.
  package struct Text: Equatable, Sendable {
    package var color: ARGB?
    package var secondaryColor: ARGB?
    package var fonts: [FontChoice] = []
    package var titleFonts: [FontChoice] = []
    package var showsPercent: Bool?
    package var showsEstimate: Bool?
    package var smallSize: Length?
  }

  /// The settings of one piece of text: the title, the percentage, the message or the footer.
  package struct Label: Equatable, Sendable {
    package var text = ""
    /// Whether `text` is from a `[when.STATE]` section, and so wins over the job's own.
    package var isForced = false
    package var size: Length?
    /// The most lines that the text may take.
    package var lines: Int?
    package var place = Place()
  }

  /// One row of `[info]`.
  package struct Fact: Equatable, Sendable {
    package let name: String
    package var text: String
  }

  /// The settings of `[input]`.
  package struct Input: Equatable, Sendable {
    /// The regular expression for a tool of the user's own.
    package var pattern: String?
    package var calibration: [Double] = []
    package var usesButtons = true
    package var escapeShowsLog = false
  }

  /// The paths of the files that outlive a job. An empty one stands for no file.
  package struct Job: Equatable, Sendable {
    package var record = ""
    package var timing = ""
  }

  /// The settings that can be made for all screens, and again for a single one. For a single
  /// screen, nil means that the choice for all screens applies.
  package struct Screen: Equatable, Sendable {
    /// The rotation in degrees clockwise.
    package var rotation: Int?
    package var mode: ModeChoice?
    package var format: FormatChoice?
    package var isEnabled: Bool?
  }

  /// The settings of one `[output.NAME]` section. The name is in lower case.
  package struct NamedScreen: Equatable, Sendable {
    package var name: String
    package var screen = Screen()
  }

  /// The settings of `[display]` and of all `[output.NAME]` sections.
  package struct Display: Equatable, Sendable {
    package var all = Screen()
    package var named: [NamedScreen] = []
    package var margin = Length.points(0)
    package var shape = Shape.rectangle
    /// Where the state is also shown as text. It is empty for nowhere, and `-` for stderr.
    package var textDevice = ""
    /// The size of the screen in inches, or nil to ask the screen.
    package var diagonal: Double?
    /// The most frames a second.
    package var frameRate: Double?
    /// The number of DRM buffers.
    package var buffers: Int?
    /// Whether DRM's atomic calls may be used instead of the legacy ones.
    package var usesAtomic = false
    /// Whether a backlight that is off is turned on.
    package var turnsBacklightOn = false

    /// Whether a screen's own section has `enable = yes`, which wins over vitrine's doubts.
    package func insists(on name: String) -> Bool {
      named.contains { $0.name == name.asciiLowercased && $0.screen.isEnabled == true }
    }

    /// Whether a screen's own section has `enable = no`.
    package func rulesOut(_ name: String) -> Bool {
      named.contains { $0.name == name.asciiLowercased && $0.screen.isEnabled == false }
    }

    /// Returns the settings of one screen, with those for all screens filling the gaps.
    package func screen(named name: String) -> Screen {
      guard let own = named.first(where: { $0.name == name.asciiLowercased })?.screen else {
        return all
      }
      return Screen(
        rotation: own.rotation ?? all.rotation, mode: own.mode ?? all.mode,
        format: own.format ?? all.format, isEnabled: own.isEnabled ?? all.isEnabled)
    }
  }

  /// The settings as they are in one state that has a `[when.STATE]` section.
  package struct Variant: Equatable, Sendable {
    package let state: StateName
    package var settings: Settings
  }

  /// The name of a built-in theme, or the path of a theme file.
  package var theme = ""
  /// Whether the test pattern replaces the whole picture. No key sets this, only `demo` does.
  package var showsTestPattern = false
  package var input = Input()
  package var job = Job()
  package var background = Background()
  package var logo = Logo()
  package var layout = Layout()
  package var bar = Bar()
  package var retro = Retro()
  package var text = Text()
  package var title = Label()
  package var percent = Label()
  package var message = Label()
  package var footer = Label()
  /// The line with a plug that stands above the footer during work.
  package var warning = ""
  /// The text of the QR code, where no producer has given one.
  package var qrCode = ""
  /// The rows of `[info]`.
  package var info: [Fact] = []
  /// How many of the last lines that were not progress are shown.
  package var logLines = 0
  /// Whether the text of `plymouth update --status` becomes the message.
  package var showsStatus = false
  package var words = Words()
  package var display = Display()
  package var variants: [Variant] = []
}

extension Settings {
  /// Returns the settings that count in `state`.
  package func inState(_ state: StateName) -> Settings {
    variants.first { $0.state == state }?.settings ?? self
  }

  /// These settings, followed by those of each state that has a section of its own.
  package var inAllStates: [Settings] { [self] + variants.map { $0.settings } }

  /// The paths of all the images and fonts that these settings name.
  package var assetPaths: [String] {
    var paths: [String] = []
    for settings in inAllStates {
      let fonts = settings.text.fonts + settings.text.titleFonts
      for path in [settings.background.image, settings.logo.image] + fonts.map({ $0.path }) {
        if !path.isEmpty && path != Logo.firmwareImage && !paths.contains(path) {
          paths.append(path)
        }
      }
    }
    return paths
  }

  /// All the text that these settings can put on the screen.
  package var texts: [String] {
    [title.text, message.text, footer.text, warning] + info.flatMap { [$0.name, $0.text] }
      + words.all
  }

  /// The texts in which `{address}` and `{hostname}` are filled in.
  package var templates: [String] {
    [title.text, message.text, footer.text, warning, qrCode] + info.map { $0.text }
  }
}
