extension KeyTable {
  /// The keys of `[theme]` and `[background]`.
  static var themeAndBackgroundKeys: [Key] {
    [
      Key(
        themeKey, Kinds.text, default: "default",
        help: "A built-in theme, or the path of a theme file.",
        store: { $0.theme = $1 }),
      Key(
        "background.color", Kinds.colors, default: "#080C10",
        help: "Flat, or a gradient.",
        store: { $0.background.colors = $1 }),
      Key(
        "background.image", Kinds.path, default: "",
        help: "A PNG, JPEG, BMP or GIF file, drawn over the colour.",
        store: { $0.background.image = $1 }),
      Key(
        "background.fit", Kinds.imageFit, default: "fill",
        help: "`fill` crops the image, `fit` shows all of it, `center` does not scale it.",
        store: { $0.background.fit = $1 }),
      Key(
        "background.scrim", Kinds.number(0...1).orAuto, default: "auto",
        help: "How much of the colour veils the image. With `beam`, `auto` is what the text needs.",
        store: { $0.background.scrim = $1 }),
      Key(
        "background.artwork", Kinds.flag.orAuto, default: "auto",
        help: "Keep all text clear of the image. `auto` does if it is smaller than the screen.",
        store: { $0.background.isArtwork = $1 }),
      Key(
        "background.firmware", Kinds.flag, default: "no",
        help: "Where the firmware has drawn a logo, show that on black in the background's place.",
        store: { $0.background.prefersFirmware = $1 }),
    ] + placeKeys(section: "background") { settings, edit in edit(&settings.background.place) }
  }

  /// The keys of `[logo]`.
  static var logoKeys: [Key] {
    let keys = [
      Key(
        "logo.image", Kinds.logo, default: "",
        help: "A picture, an animation or numbered frames, above the title or inside the `pie`.",
        store: { $0.logo.image = $1 }),
      Key(
        "logo.fps", Kinds.number(0.1...100), default: "30",
        help: "How many numbered frames are played in a second.",
        store: { $0.logo.frameRate = $1 }),
      Key(
        "logo.width", Kinds.length.orAuto, default: "auto",
        help: "The most width it takes. It keeps its shape.",
        store: { $0.logo.width = $1 }),
      Key(
        "logo.height", Kinds.length.orAuto, default: "auto",
        help: "The most height it takes.",
        store: { $0.logo.height = $1 }),
    ]
    return keys + placeKeys(section: "logo") { settings, edit in edit(&settings.logo.place) }
  }
}
