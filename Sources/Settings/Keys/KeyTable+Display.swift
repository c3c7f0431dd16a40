import System

extension KeyTable {
  /// The keys of `[display]`.
  static var displayKeys: [Key] {
    let shared = screenKeys(section: "display") { settings, edit in edit(&settings.display.all) }
    return shared + [
      Key(
        "display.margin", Kinds.length, default: "0",
        help: "Kept free at each edge, for overscan.",
        store: { $0.display.margin = $1 }),
      Key(
        "display.shape", Kinds.choice([("rectangle", Shape.rectangle), ("round", .round)]),
        default: "rectangle",
        help: "`round` keeps everything inside a circle, and makes `beam` its rim.",
        store: { $0.display.shape = $1 }),
      Key(
        "display.diagonal", Kinds.number(0.5...200).orAuto, default: "auto",
        help: "Inches, for the size of what is touched. `auto` asks the panel, or assumes 7.",
        store: { $0.display.diagonal = $1 }),
      Key(
        "display.text", Kinds.pathOrDash, default: "",
        help: "A terminal, a serial line or a log that also shows the state, as `--text` does.",
        store: { $0.display.textDevice = $1 }),
      Key(
        "display.fps", Kinds.number(0.01...240).orAuto, default: "auto",
        help: "The most frames a second. `auto` is the display's rate, or 60 without a vblank.",
        store: { $0.display.frameRate = $1 }),
      Key(
        "display.buffers", Kinds.wholeNumber(1...2).orAuto, default: "auto",
        help: "DRM buffers. `auto` is two with a vblank, and one where the driver uploads.",
        store: { $0.display.buffers = $1 }),
      Key(
        "display.atomic", Kinds.flag, default: "yes",
        help: "`no` forces the legacy DRM calls.",
        store: { $0.display.usesAtomic = $1 }),
      Key(
        "display.backlight", Kinds.flag, default: "yes",
        help: "Whether a backlight that is off is turned on after the first frame.",
        store: { $0.display.turnsBacklightOn = $1 }),
    ]
  }

  /// Returns the keys of `[output.NAME]`. Storing one adds the screen to the settings if it is new.
  static func keys(forScreen name: String) -> [Key] {
    screenKeys(section: "output.\(name)") { settings, edit in
      let knownIndex = settings.display.named.firstIndex { $0.name == name }
      let index = knownIndex ?? settings.display.named.count
      if knownIndex == nil { settings.display.named.append(Settings.NamedScreen(name: name)) }
      edit(&settings.display.named[index].screen)
    }
  }

  /// Returns the keys that `[display]` and `[output.NAME]` share.
  private static func screenKeys(
    section: String, _ withScreen: @escaping Accessor<Settings.Screen>
  ) -> [Key] {
    [
      Key(
        "\(section).rotate", Kinds.rotation.orAuto, default: "auto",
        help: "Degrees clockwise. `auto` turns the picture as the kernel turns its console.",
        store: { settings, value in withScreen(&settings) { $0.rotation = value } }),
      Key(
        "\(section).mode", Kinds.mode, default: "current",
        help: "`current` keeps the active mode, if there is one.",
        store: { settings, value in withScreen(&settings) { $0.mode = value } }),
      Key(
        "\(section).format", Kinds.format.orAuto, default: "auto",
        help: "Pixel format. `rgb666` dithers for an 18-bit panel, and `mono` is black and white.",
        store: { settings, value in withScreen(&settings) { $0.format = value } }),
      Key(
        "\(section).enable", Kinds.flag, default: "yes",
        help: "Whether to draw on it.",
        store: { settings, value in withScreen(&settings) { $0.isEnabled = value } }),
    ]
  }
}
