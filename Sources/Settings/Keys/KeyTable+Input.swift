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
      Key(
        "job.timing", Kinds.path, default: "",
        help:
          "The file in which a job's timing is learnt, as with `--timing`. A splash ignores it.",
        store: { $0.job.timing = $1 }),
      Key(
        "job.record", Kinds.path, default: "",
        help: "The file that gets a record of each job, as with `--record`. A splash ignores it.",
        store: { $0.job.record = $1 }),
    ]
  }
}
