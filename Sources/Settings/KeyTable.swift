import System

/// Every key. Parsing, the defaults, `check` and the reference page all come from here.
package struct KeyTable {
  package let keys: [Key]
  let styles: [String]

  /// The styles are listed where they are drawn.
  package init(styles: [String]) {
    self.styles = styles
    keys =
      Self.brandingKeys + Self.barKeys(styles: styles) + Self.retroKeys + Self.textKeys
      + Self.wordKeys + Self.displayKeys
  }

  package var defaults: Settings {
    var settings = Settings()
    for key in keys { _ = key.read(&settings, key.defaultText, nil) }
    return settings
  }

  private static func placeKeys(
    _ section: String, _ edit: @escaping (inout Settings, (inout Settings.Place) -> Void) -> Void
  ) -> [Key] {
    [
      Key("\(section).x", Kinds.length.orAuto, "auto", "Its centre, from the left.") {
        settings, x in
        edit(&settings) { $0.x = x }
      },
      Key("\(section).y", Kinds.length.orAuto, "auto", "Its centre, from the top.") { settings, y in
        edit(&settings) { $0.y = y }
      },
    ]
  }

  private static var brandingKeys: [Key] {
    [
      Key("theme.name", Kinds.text, "default", "A built-in theme, or the path of a theme file.") {
        $0.theme = $1
      },
      Key("background.color", Kinds.colors, "#171C26, #090B10", "Flat, or a gradient.") {
        $0.background.colors = $1
      },
      Key("background.image", Kinds.path, "", "A PNG file, drawn over the colour.") {
        $0.background.image = $1
      },
      Key(
        "background.fit",
        Kinds.choice([("fill", ImageFit.fill), ("fit", .fit), ("center", .center)]),
        "fill", "`fill` crops the image, `fit` shows all of it, `center` does not scale it."
      ) { $0.background.fit = $1 },
      Key("logo.image", Kinds.path, "", "A PNG file, shown above the title or inside the `pie`.") {
        $0.logo.image = $1
      },
      Key("logo.width", Kinds.length.orAuto, "auto", "The most width it takes. It keeps its shape.")
      { $0.logo.width = $1 },
      Key("logo.height", Kinds.length.orAuto, "auto", "The most height it takes.") {
        $0.logo.height = $1
      },
    ] + placeKeys("logo") { $1(&$0.logo.place) }
  }

  private static func barKeys(styles: [String]) -> [Key] {
    [
      Key(
        "bar.style", Kinds.choice((styles + ["none"]).map { ($0, $0) }), "retro",
        "`none` leaves out the bar and its percentage."
      ) { $0.bar.style = $1 },
      Key("bar.color", Kinds.color, "#007AFF", "The filled part.") { $0.bar.color = $1 },
      Key("bar.track", Kinds.color, "#272E3B", "The empty part.") { $0.bar.track = $1 },
      Key("bar.done-color", Kinds.color, "#23B45D", "The bar and the mark after success.") {
        $0.bar.doneColor = $1
      },
      Key("bar.failed-color", Kinds.color, "#F0453A", "The bar and the mark after a failure.") {
        $0.bar.failedColor = $1
      },
      Key(
        "bar.width", Kinds.length.orAuto, "auto", "A straight bar's length; a round one's diameter."
      ) { $0.bar.width = $1 },
      Key(
        "bar.thickness", Kinds.length.orAuto, "auto",
        "`auto` is 10 for `retro` and `capsule`, 4 for `donut`, and 8 for the others."
      ) { $0.bar.thickness = $1 },
    ] + placeKeys("bar") { $1(&$0.bar.place) } + [
      Key("bar.segments", Kinds.whole(1...360), "12", "How many the segmented styles have.") {
        $0.bar.segments = $1
      },
      Key("bar.gap", Kinds.length, "4", "Between the segments of `segmented-line`.") {
        $0.bar.gap = $1
      },
      Key("bar.rim", Kinds.length, "1", "The track that stays on each side of a ring's progress.") {
        $0.bar.rim = $1
      },
      Key(
        "bar.inset", Kinds.length.orAuto, "auto",
        "Around the arc of `donut` (4) and the slice of `pie` (12)."
      ) { $0.bar.inset = $1 },
      Key("bar.veil", Kinds.color, "#00000066", "Over the unfinished part of `pie`.") {
        $0.bar.veil = $1
      },
      Key("bar.easing", Kinds.easing, "smooth", "How the bar moves to a new value.") {
        $0.bar.easing = $1
      },
      Key(
        "bar.duration", Kinds.duration, "0.8",
        "How long it takes. `distance` is 1 s for the whole bar."
      ) { $0.bar.duration = $1 },
      Key("bar.monotonic", Kinds.flag, "no", "Ignore values below the highest so far.") {
        $0.bar.isMonotonic = $1
      },
      Key(
        "bar.shimmer", Kinds.flag, "yes",
        "The shimmer on `retro`. With `no`, nothing moves but progress."
      ) { $0.bar.shimmers = $1 },
      Key(
        "bar.busy", Kinds.choice([("moving", true), ("still", false)]).orAuto, "auto",
        "The busy look. `auto` moves if `bar.shimmer` is on."
      ) { $0.bar.busyMoves = $1 },
      Key("bar.busy-period", Kinds.seconds(0.2...60), "2.4", "One round of the busy look.") {
        $0.bar.busyPeriod = $1
      },
      Key(
        "bar.stall-time", Kinds.seconds(0...86400), "20",
        "Show `words.stalled` after so long with no movement; 0 or a still busy look never does."
      ) { $0.bar.stallTime = $1 },
    ]
  }

  private static var retroKeys: [Key] {
    [
      Key(
        "retro.radius", Kinds.number(0...5), "5",
        "Corner radius. All of `retro`'s lengths are in tenths of the bar's thickness."
      ) { $0.retro.radius = $1 },
      Key(
        "retro.border", Kinds.number(0...6), "2",
        "Width of the stroke on the outline, half of which shows."
      ) { $0.retro.border = $1 },
      Key("retro.border-color", Kinds.colors, "#04060A, #465063", "The stroke, from top to bottom.")
      { $0.retro.borderColors = $1 },
      Key("retro.shadow-color", Kinds.color, "#00000080", "The shadow inside the groove.") {
        $0.retro.shadow = $1
      },
      Key("retro.shadow-blur", Kinds.number(0...20), "3", "Its blur.") { $0.retro.shadowBlur = $1 },
      Key("retro.shadow-offset", Kinds.number(-10...10), "1", "How far down it falls.") {
        $0.retro.shadowOffset = $1
      },
      Key("retro.glare-color", Kinds.color, "#FFFFFF4D", "Over the fill's upper half.") {
        $0.retro.glare = $1
      },
      Key("retro.shimmer-color", Kinds.color, "#FFFFFFB3", "The middle of the shimmer.") {
        $0.retro.shimmer = $1
      },
      Key("retro.shimmer-glow", Kinds.number(0...20), "5", "The blur of its glow.") {
        $0.retro.shimmerGlow = $1
      },
      Key("retro.shimmer-time", Kinds.seconds(0.2...60), "1.5", "One crossing.") {
        $0.retro.shimmerTime = $1
      },
      Key("retro.shimmer-rest", Kinds.seconds(0...3600), "3", "The pause between two.") {
        $0.retro.shimmerRest = $1
      },
    ]
  }

  private static var textKeys: [Key] {
    let general = [
      Key("text.color", Kinds.color, "#F2F5FA", "Title, percentage and facts.") {
        $0.text.color = $1
      },
      Key(
        "text.secondary-color", Kinds.color.orAuto, "auto",
        "All other text. `auto` is a fainter `text.color`."
      ) { $0.text.secondaryColor = $1 },
      Key(
        "text.font", Kinds.paths, "",
        "Font files, tried in order for each character, before the built-in font."
      ) { $0.text.fonts = $1 },
      Key(
        "text.title-font", Kinds.paths, "",
        "Font files to try first for title, percentage and outcome."
      ) { $0.text.titleFonts = $1 },
      Key("text.percent", Kinds.flag, "yes", "Show the percentage.") { $0.text.showsPercent = $1 },
      Key("text.estimate", Kinds.flag, "yes", "Show the time left and the rate.") {
        $0.text.showsEstimate = $1
      },
      Key("text.small-size", Kinds.length, "10", "Size of the step, the estimate and error lines.")
      { $0.text.smallSize = $1 },
      Key(
        "text.log-lines", Kinds.whole(0...20), "0",
        "Show so many of the last lines that were not progress."
      ) { $0.logLines = $1 },
    ]
    let title =
      [
        Key("title.text", Kinds.text, "", "The title at start.") { $0.title.text = $1 },
        Key("title.size", Kinds.length, "22", "Its size.") { $0.title.size = $1 },
        Key("title.lines", Kinds.whole(1...10), "2", "The most lines it takes.") {
          $0.title.lines = $1
        },
      ] + placeKeys("title") { $1(&$0.title.place) }
    let percent =
      [
        Key(
          "percent.size", Kinds.length, "15", "Size of the percentage and the outcome below a bar."
        ) { $0.percent.size = $1 }
      ] + placeKeys("percent") { $1(&$0.percent.place) }
    let message =
      [
        Key("message.text", Kinds.text, "", "The message at start.") { $0.message.text = $1 },
        Key("message.size", Kinds.length, "12.5", "Its size, and that of `@info` rows.") {
          $0.message.size = $1
        },
        Key("message.lines", Kinds.whole(1...10), "3", "The most lines it takes.") {
          $0.message.lines = $1
        },
      ] + placeKeys("message") { $1(&$0.message.place) }
    let footer =
      [
        Key("footer.text", Kinds.text, "", "A line at the bottom, such as \"Do not switch off\".") {
          $0.footer.text = $1
        },
        Key("footer.size", Kinds.length, "11", "Its size.") { $0.footer.size = $1 },
        Key("footer.lines", Kinds.whole(1...10), "2", "The most lines it takes.") {
          $0.footer.lines = $1
        },
      ] + placeKeys("footer") { $1(&$0.footer.place) }
    return general + title + percent + message + footer
  }

  private static var wordKeys: [Key] {
    [
      Key("words.percent", Kinds.text, "{percent}%", "The percentage.") { $0.words.percent = $1 },
      Key("words.done", Kinds.text, "Done", "After success.") { $0.words.done = $1 },
      Key("words.failed", Kinds.text, "Failed", "After a failure.") { $0.words.failed = $1 },
      Key("words.step", Kinds.text, "Step {step} of {steps}", "The current step.") {
        $0.words.step = $1
      },
      Key("words.exit-status", Kinds.text, "Exit status {status}", "After a command failed.") {
        $0.words.exitStatus = $1
      },
      Key("words.stalled", Kinds.text, "Still working", "When the bar has long been still.") {
        $0.words.stalled = $1
      },
      Key("words.seconds-left", Kinds.text, "{seconds} s left", "Time left, under a minute.") {
        $0.words.secondsLeft = $1
      },
      Key("words.minutes-left", Kinds.text, "{minutes} min left", "Time left, under an hour.") {
        $0.words.minutesLeft = $1
      },
      Key(
        "words.hours-left", Kinds.text, "{hours} h {minutes} min left", "Time left, from an hour."
      ) { $0.words.hoursLeft = $1 },
      Key("words.rate", Kinds.text, "{amount}/s", "The rate.") { $0.words.rate = $1 },
      Key("words.units", Kinds.text, "B, kB, MB, GB, TB", "Bytes, in steps of 1000.") {
        $0.words.units = $1
      },
      Key("words.decimal-mark", Kinds.text, ".", "In amounts and rates.") {
        $0.words.decimalMark = $1
      },
    ]
  }

  private static var displayKeys: [Key] {
    screenKeys(section: "display") { $1(&$0.display.all) } + [
      Key("display.margin", Kinds.length, "0", "Kept free at each edge, for overscan.") {
        $0.display.margin = $1
      },
      Key(
        "display.fps", Kinds.number(0.01...240).orAuto, "auto",
        "The most frames a second. `auto` is the display's rate, or 60 without a vblank."
      ) { $0.display.frameRate = $1 },
      Key(
        "display.buffers", Kinds.whole(1...2).orAuto, "auto",
        "DRM buffers. `auto` is two with a vblank, and one where the driver uploads."
      ) { $0.display.buffers = $1 },
      Key("display.atomic", Kinds.flag, "yes", "`no` forces the legacy DRM calls.") {
        $0.display.usesAtomic = $1
      },
    ]
  }

  /// Those of `[output.NAME]`.
  static func keys(forScreen name: String) -> [Key] {
    screenKeys(section: "output.\(name)") { settings, edit in
      let index = settings.display.named.firstIndex { $0.name == name }
      if index == nil { settings.display.named.append(Settings.NamedScreen(name: name)) }
      edit(&settings.display.named[index ?? settings.display.named.count - 1].screen)
    }
  }

  /// The keys that `[display]` and `[output.NAME]` share.
  private static func screenKeys(
    section: String, _ edit: @escaping (inout Settings, (inout Settings.Screen) -> Void) -> Void
  ) -> [Key] {
    [
      Key(
        "\(section).rotate", Kinds.rotation.orAuto, "auto",
        "Degrees clockwise. `auto` follows the panel's orientation."
      ) { settings, value in edit(&settings) { $0.rotation = value } },
      Key(
        "\(section).mode", Kinds.mode, "current",
        "`current` keeps the active mode, if there is one."
      ) { settings, value in edit(&settings) { $0.mode = value } },
      Key(
        "\(section).format", Kinds.format.orAuto, "auto",
        "Pixel format. `rgb666` dithers for an 18-bit panel."
      ) { settings, value in edit(&settings) { $0.format = value } },
      Key("\(section).enable", Kinds.flag, "yes", "Whether to draw on it.") { settings, value in
        edit(&settings) { $0.isEnabled = value }
      },
    ]
  }
}
