extension KeyTable {
  /// The keys of `[words]`, with which the words on the screen can be translated.
  static var wordKeys: [Key] {
    [
      Key(
        "words.percent", Kinds.text, default: "{percent}%",
        help: "The percentage.",
        store: { $0.words.percent = $1 }),
      Key(
        "words.done", Kinds.text, default: "Done",
        help: "After success.",
        store: { $0.words.done = $1 }),
      Key(
        "words.failed", Kinds.text, default: "Failed",
        help: "After a failure.",
        store: { $0.words.failed = $1 }),
      Key(
        "words.step", Kinds.text, default: "Step {step} of {steps}",
        help: "The current step.",
        store: { $0.words.step = $1 }),
      Key(
        "words.exit-status", Kinds.text, default: "Exit status {status}",
        help: "After a command failed.",
        store: { $0.words.exitStatus = $1 }),
      Key(
        "words.stalled", Kinds.text, default: "Still working",
        help: "When the bar has long been still.",
        store: { $0.words.stalled = $1 }),
      Key(
        "words.flushing", Kinds.text, default: "Flushing to the device",
        help: "While `run --flush` waits.",
        store: { $0.words.flushing = $1 }),
      Key(
        "words.seconds-left", Kinds.text, default: "{seconds} s left",
        help: "Time left, under a minute.",
        store: { $0.words.secondsLeft = $1 }),
      Key(
        "words.minutes-left", Kinds.text, default: "{minutes} min left",
        help: "Time left, under an hour.",
        store: { $0.words.minutesLeft = $1 }),
      Key(
        "words.hours-left", Kinds.text, default: "{hours} h {minutes} min left",
        help: "Time left, from an hour.",
        store: { $0.words.hoursLeft = $1 }),
      Key(
        "words.rate", Kinds.text, default: "{amount}/s",
        help: "The rate.",
        store: { $0.words.rate = $1 }),
      Key(
        "words.units", Kinds.text, default: "B, kB, MB, GB, TB",
        help: "Bytes, in steps of 1000.",
        store: { $0.words.units = $1 }),
      Key(
        "words.decimal-mark", Kinds.text, default: ".",
        help: "In amounts and rates.",
        store: { $0.words.decimalMark = $1 }),
    ]
  }
}
