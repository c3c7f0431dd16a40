extension KeyTable {
  /// The keys of `[input]`.
  static var inputKeys: [Key] {
    [
      Key(
        "input.pattern", Kinds.pattern, default: "",
        help: "Reads a tool of your own, as `--pattern` does.",
        store: { $0.input.pattern = $1 }),
      Key(
        "input.calibration", Kinds.matrix, default: "1 0 0 0 1 0",
        help: "Corrects a touchscreen. These are libinput's six numbers.",
        store: { $0.input.calibration = $1 }),
      Key(
        "input.buttons", Kinds.flag, default: "yes",
        help: "Whether a device's own buttons can answer a prompt.",
        store: { $0.input.usesButtons = $1 }),
      Key(
        "input.escape-shows-log", Kinds.flag, default: "no",
        help: "Whether Esc, outside a prompt, brings up the last messages and lines.",
        store: { $0.input.escapeShowsLog = $1 }),
    ]
  }
}
