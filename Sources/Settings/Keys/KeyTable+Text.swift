extension KeyTable {
  /// The keys of `[text]`.
  static var textKeys: [Key] {
    [
      Key(
        "text.color", Kinds.color, default: "#F2F5FA",
        help: "Title, percentage and facts.",
        store: { $0.text.color = $1 }),
      Key(
        "text.secondary-color", Kinds.color.orAuto, default: "auto",
        help: "All other text. `auto` is a fainter `text.color`.",
        store: { $0.text.secondaryColor = $1 }),
      Key(
        "text.font", Kinds.paths, default: "",
        help: "Font files, tried in order for each character, before the built-in font.",
        store: { $0.text.fonts = $1 }),
      Key(
        "text.title-font", Kinds.paths, default: "",
        help: "Font files to try first for title, percentage and outcome.",
        store: { $0.text.titleFonts = $1 }),
      Key(
        "text.percent", Kinds.flag, default: "yes",
        help: "Show the percentage.",
        store: { $0.text.showsPercent = $1 }),
      Key(
        "text.estimate", Kinds.flag, default: "yes",
        help: "Show the time left and the rate.",
        store: { $0.text.showsEstimate = $1 }),
      Key(
        "text.small-size", Kinds.length, default: "10",
        help: "Size of the step, the estimate and error lines.",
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
        "title.size", Kinds.length, default: "22",
        help: "Its size.",
        store: { $0.title.size = $1 }),
      Key(
        "title.lines", Kinds.wholeNumber(1...10), default: "2",
        help: "The most lines it takes.",
        store: { $0.title.lines = $1 }),
    ]
    return keys + placeKeys(section: "title") { settings, edit in edit(&settings.title.place) }
  }

  /// The keys of `[percent]`.
  static var percentKeys: [Key] {
    let keys = [
      Key(
        "percent.size", Kinds.length, default: "15",
        help: "Size of the percentage and the outcome below a bar.",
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
        "message.size", Kinds.length, default: "12.5",
        help: "Its size, and that of `@info` rows.",
        store: { $0.message.size = $1 }),
      Key(
        "message.lines", Kinds.wholeNumber(1...10), default: "3",
        help: "The most lines it takes.",
        store: { $0.message.lines = $1 }),
    ]
    return keys + placeKeys(section: "message") { settings, edit in edit(&settings.message.place) }
  }

  /// The keys of `[footer]`.
  static var footerKeys: [Key] {
    let keys = [
      Key(
        "footer.text", Kinds.text, default: "",
        help: "A line at the bottom, such as \"Do not switch off\".",
        store: { $0.footer.text = $1 }),
      Key(
        "footer.size", Kinds.length, default: "11",
        help: "Its size.",
        store: { $0.footer.size = $1 }),
      Key(
        "footer.lines", Kinds.wholeNumber(1...10), default: "2",
        help: "The most lines it takes.",
        store: { $0.footer.lines = $1 }),
    ]
    return keys + placeKeys(section: "footer") { settings, edit in edit(&settings.footer.place) }
  }
}
