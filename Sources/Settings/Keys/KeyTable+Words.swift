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
        "words.starting", Kinds.text, default: "Starting",
        help: "Below the spinner, while there is no title or message.",
        store: { $0.words.starting = $1 }),
      Key(
        "words.advice", Kinds.text,
        default: "Try again. If it fails again, note the details below.",
        help: "With `beam`, after a command failed with an error of its own.",
        store: { $0.words.advice = $1 }),
      Key(
        "words.job", Kinds.text, default: "Job",
        help: "Names the title in the tray, after a failure.",
        store: { $0.words.job = $1 }),
      Key(
        "words.stopped-at", Kinds.text, default: "Stopped at",
        help: "Names how far the job came.",
        store: { $0.words.stoppedAt = $1 }),
      Key(
        "words.exit-status-name", Kinds.text, default: "Exit status",
        help: "Names the command's exit status there.",
        store: { $0.words.exitStatusName = $1 }),
      Key(
        "words.step", Kinds.text, default: "Step {step} of {steps}",
        help: "The current step.",
        store: { $0.words.step = $1 }),
      Key(
        "words.steps-done", Kinds.text, default: "{count} steps done",
        help: "For the finished rows that a checklist has no room for.",
        store: { $0.words.stepsDone = $1 }),
      Key(
        "words.more-steps", Kinds.text, default: "{count} more steps",
        help: "For its other rows that are left out.",
        store: { $0.words.moreSteps = $1 }),
      Key(
        "words.skipped", Kinds.text, default: "Skipped",
        help: "Beside a row that was skipped with no reason.",
        store: { $0.words.skipped = $1 }),
      Key(
        "words.not-started", Kinds.text, default: "Not started",
        help: "Beside a waiting row, after a failure.",
        store: { $0.words.notStarted = $1 }),
      Key(
        "words.failed-at", Kinds.text, default: "Failed at {percent}",
        help: "Beside the row that has ended the work.",
        store: { $0.words.failedAt = $1 }),
      Key(
        "words.yes", Kinds.text, default: "Yes",
        help: "On the button that confirms.",
        store: { $0.words.yes = $1 }),
      Key(
        "words.no", Kinds.text, default: "No",
        help: "On the button that declines.",
        store: { $0.words.no = $1 }),
      Key(
        "words.password", Kinds.text, default: "Password",
        help: "The question, where systemd gives none.",
        store: { $0.words.password = $1 }),
      Key(
        "words.wrong-try", Kinds.text, default: "That was wrong. Try again.",
        help: "Below a field that is asked for again.",
        store: { $0.words.wrongTry = $1 }),
      Key(
        "words.no-match", Kinds.text, default: "That is not in the right form",
        help: "After an answer that does not fit, such as one that fails `--match`.",
        store: { $0.words.noMatch = $1 }),
      Key(
        "words.caps-lock", Kinds.text, default: "Caps Lock is on",
        help: "Below the field of a secret.",
        store: { $0.words.capsLock = $1 }),
      Key(
        "words.keys-hint", Kinds.text, default: "Arrows move, Enter chooses",
        help: "Below the choices, where there is only a keyboard.",
        store: { $0.words.keysHint = $1 }),
      Key(
        "words.shutting-down", Kinds.text, default: "Shutting down",
        help: "The title in Plymouth's mode `shutdown`.",
        store: { $0.words.shuttingDown = $1 }),
      Key(
        "words.restarting", Kinds.text, default: "Restarting",
        help: "The title in Plymouth's mode `reboot`.",
        store: { $0.words.restarting = $1 }),
      Key(
        "words.updating", Kinds.text, default: "Installing updates",
        help: "The title in Plymouth's mode `updates`.",
        store: { $0.words.updating = $1 }),
      Key(
        "words.upgrading", Kinds.text, default: "Upgrading the system",
        help: "The title in Plymouth's mode `system-upgrade`.",
        store: { $0.words.upgrading = $1 }),
      Key(
        "words.upgrading-firmware", Kinds.text, default: "Upgrading the firmware",
        help: "The title in Plymouth's mode `firmware-upgrade`.",
        store: { $0.words.upgradingFirmware = $1 }),
      Key(
        "words.resetting", Kinds.text, default: "Resetting the system",
        help: "The title in Plymouth's mode `system-reset`.",
        store: { $0.words.resetting = $1 }),
      Key(
        "words.keep-on", Kinds.text, default: "Do not switch off",
        help: "The warning in Plymouth's modes for updates, unless `footer.warning` is set.",
        store: { $0.words.keepOn = $1 }),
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
        help: "While `run` waits for data to be stored. The name of the disk follows it.",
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
        "words.left-in-step", Kinds.text, default: "{time} in this step",
        help: "Time left, where only that of the step or span is known.",
        store: { $0.words.leftInStep = $1 }),
      Key(
        "words.amount-of-total", Kinds.text, default: "{amount} of {total}",
        help: "With `beam`, how many bytes are done.",
        store: { $0.words.amountOfTotal = $1 }),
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
