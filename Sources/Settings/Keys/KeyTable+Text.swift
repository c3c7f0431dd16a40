import System

extension KeyTable {
  /// The keys of `[text]`.
  static var textKeys: [Key] {
    [
      Key(
        "text.color", Kinds.color.orAuto, default: "auto",
        help: "Title, percentage and facts. `auto` follows from the background.",
        store: { $0.text.color = $1 }),
      Key(
        "text.secondary-color", Kinds.color.orAuto, default: "auto",
        help: "All other text. `auto` is a fainter `text.color`.",
        store: { $0.text.secondaryColor = $1 }),
      Key(
        "text.font", Kinds.fonts, default: "",
        help: "Font files, tried in order before the built-in font. `FILE#FACE` chooses a face.",
        store: { $0.text.fonts = $1 }),
      Key(
        "text.title-font", Kinds.fonts, default: "",
        help: "Font files to try first for title, percentage and outcome.",
        store: { $0.text.titleFonts = $1 }),
      Key(
        "text.percent", Kinds.flag.orAuto, default: "auto",
        help: "Show the percentage. `auto` shows it, except in the splash layout.",
        store: { $0.text.showsPercent = $1 }),
      Key(
        "text.estimate", Kinds.flag.orAuto, default: "auto",
        help: "Show the time left and the rate. `auto` shows them, except in the splash layout.",
        store: { $0.text.showsEstimate = $1 }),
      Key(
        "text.small-size", Kinds.length.orAuto, default: "auto",
        help: "Size of the step, the estimate and error lines. `auto` is 13 for `beam`, else 10.",
        store: { $0.text.smallSize = $1 }),
      Key(
        "text.log-lines", Kinds.wholeNumber(0...20), default: "0",
        help: "Show so many of the last lines that were not progress.",
        store: { $0.logLines = $1 }),
    ]
  }

  /// The keys of `[title]`.
  static var titleKeys: [Key] {
    let keys = [
      Key(
        "title.text", Kinds.text, default: "",
        help: "The title at start.",
        store: { $0.title.text = $1 }),
      Key(
        "title.size", Kinds.length.orAuto, default: "auto",
        help:
          "Its size. `auto` is 28 for `beam`, or 20 if the title is long, and 22 for the others.",
        store: { $0.title.size = $1 }),
      Key(
        "title.lines", Kinds.wholeNumber(1...10).orAuto, default: "auto",
        help: "The most lines it takes. `auto` is 2, or as many as it needs if there is room.",
        store: { $0.title.lines = $1 }),
    ]
    return keys + placeKeys(section: "title") { settings, edit in edit(&settings.title.place) }
  }

  /// The keys of `[percent]`.
  static var percentKeys: [Key] {
    let keys = [
      Key(
        "percent.size", Kinds.length.orAuto, default: "auto",
        help:
          "Size of the percentage and the outcome below a bar. `auto` is 42 for `beam`, else 15.",
        store: { $0.percent.size = $1 })
    ]
    return keys + placeKeys(section: "percent") { settings, edit in edit(&settings.percent.place) }
  }

  /// The keys of `[message]`.
  static var messageKeys: [Key] {
    let keys = [
      Key(
        "message.text", Kinds.text, default: "",
        help: "The message at start.",
        store: { $0.message.text = $1 }),
      Key(
        "message.size", Kinds.length.orAuto, default: "auto",
        help: "Its size, and that of `@info` rows. `auto` is 15 and 12 for `beam`, else 12.5.",
        store: { $0.message.size = $1 }),
      Key(
        "message.lines", Kinds.wholeNumber(1...10).orAuto, default: "auto",
        help: "The most lines it takes. With `auto`, it wraps in the room that there is.",
        store: { $0.message.lines = $1 }),
      Key(
        "message.status", Kinds.flag, default: "no",
        help: "Show the text of `plymouth update --status`, which names each unit that starts.",
        store: { $0.showsStatus = $1 }),
    ]
    return keys + placeKeys(section: "message") { settings, edit in edit(&settings.message.place) }
  }

  /// The keys of `[qr]`.
  static var qrKeys: [Key] {
    [
      Key(
        "qr.text", Kinds.text(ofAtMost: 1000), default: "",
        help: "The text of a QR code, unless a `@qr` gives another.",
        store: { $0.qrCode = $1 })
    ]
  }

  /// Returns the key `info.NAME`, which adds, changes or removes the row with that name.
  static func key(forFact name: String) -> Key {
    let text = Kinds.text(ofAtMost: 256 - name.utf8.count)
    return Key("info." + name.asciiLowercased, text, default: "", help: "") { settings, text in
      let index = settings.info.firstIndex { $0.name.asciiLowercased == name.asciiLowercased }
      if let index {
        settings.info[index].text = text
      } else {
        settings.info.append(Settings.Fact(name: name, text: text))
      }
      settings.info.removeAll { $0.text.isEmpty }
    }
  }

  /// The keys of `[footer]`.
  static var footerKeys: [Key] {
    let keys = [
      Key(
        "footer.text", Kinds.text, default: "",
        help: "A line at the bottom, which always shows.",
        store: { $0.footer.text = $1 }),
      Key(
        "footer.warning", Kinds.text, default: "",
        help: "A line with a plug, such as \"Do not switch off\", which shows only during work.",
        store: { $0.warning = $1 }),
      Key(
        "footer.size", Kinds.length.orAuto, default: "auto",
        help: "Its size. `auto` is 13 for `beam`, else 11.",
        store: { $0.footer.size = $1 }),
      Key(
        "footer.lines", Kinds.wholeNumber(1...10), default: "2",
        help: "The most lines it takes.",
        store: { $0.footer.lines = $1 }),
    ]
    return keys + placeKeys(section: "footer") { settings, edit in edit(&settings.footer.place) }
  }
}
