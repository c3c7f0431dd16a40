extension KeyTable {
  /// Returns the keys of `[bar]`.
  static func barKeys(styles: [String]) -> [Key] {
    let place = placeKeys(section: "bar") { settings, edit in edit(&settings.bar.place) }
    return barLookKeys(styles: styles) + place + barShapeKeys + barMotionKeys
  }

  /// Returns the keys for the bar's style, colours and size.
  private static func barLookKeys(styles: [String]) -> [Key] {
    let styleChoices = (styles + ["none"]).map { (name: $0, value: $0) }
    return [
      Key(
        styleKey, Kinds.choice(styleChoices), default: "beam",
        help: "`none` leaves out the bar and its percentage.",
        store: { $0.bar.style = $1 }),
      Key(
        "bar.color", Kinds.color.orAuto, default: "auto",
        help: "The filled part. `auto`, here and in the next three, follows from the background.",
        store: { $0.bar.color = $1 }),
      Key(
        "bar.track", Kinds.color.orAuto, default: "auto",
        help: "The empty part.",
        store: { $0.bar.track = $1 }),
      Key(
        "bar.done-color", Kinds.color.orAuto, default: "auto",
        help: "The bar and the mark after success.",
        store: { $0.bar.doneColor = $1 }),
      Key(
        "bar.failed-color", Kinds.color.orAuto, default: "auto",
        help: "The bar and the mark after a failure.",
        store: { $0.bar.failedColor = $1 }),
      Key(
        "bar.width", Kinds.length.orAuto, default: "auto",
        help: "A straight bar's length; a round one's diameter.",
        store: { $0.bar.width = $1 }),
      Key(
        "bar.thickness", Kinds.length.orAuto, default: "auto",
        help: "`auto` is 10 for `retro` and `capsule`, 4 for `donut`, and 8 for the others.",
        store: { $0.bar.thickness = $1 }),
    ]
  }

  /// The keys that only some styles use.
  private static var barShapeKeys: [Key] {
    [
      Key(
        "bar.segments", Kinds.wholeNumber(1...360), default: "12",
        help: "How many the segmented styles have.",
        store: { $0.bar.segments = $1 }),
      Key(
        "bar.gap", Kinds.length, default: "4",
        help: "Between the segments of `segmented-line`.",
        store: { $0.bar.gap = $1 }),
      Key(
        "bar.rim", Kinds.length, default: "1",
        help: "The track that stays on each side of a ring's progress.",
        store: { $0.bar.rim = $1 }),
      Key(
        "bar.inset", Kinds.length.orAuto, default: "auto",
        help: "Around the arc of `donut` (4) and the slice of `pie` (12).",
        store: { $0.bar.inset = $1 }),
      Key(
        "bar.veil", Kinds.color, default: "#00000066",
        help: "Over the unfinished part of `pie`.",
        store: { $0.bar.veil = $1 }),
    ]
  }

  /// The keys for how the bar moves.
  private static var barMotionKeys: [Key] {
    [
      Key(
        "bar.easing", Kinds.easing, default: "smooth",
        help: "How the bar moves to a new value.",
        store: { $0.bar.easing = $1 }),
      Key(
        "bar.duration", Kinds.duration.orAuto, default: "auto",
        help: "How long it takes. `auto` is 0.8 s, and `distance` is 1 s for the whole bar.",
        store: { $0.bar.duration = $1 }),
      Key(
        "bar.monotonic", Kinds.flag, default: "no",
        help: "Ignore values below the highest so far.",
        store: { $0.bar.isMonotonic = $1 }),
      Key(
        "bar.shimmer", Kinds.flag, default: "yes",
        help: "With `no`, there is no shimmer and no fade, and the spinner stands still.",
        store: { $0.bar.shimmers = $1 }),
      Key(
        "bar.busy", Kinds.choice([("moving", true), ("still", false)]).orAuto, default: "auto",
        help: "The busy look. `auto` moves if `bar.shimmer` is on.",
        store: { $0.bar.busyMoves = $1 }),
      Key(
        "bar.busy-period", Kinds.seconds(0.2...60).orAuto, default: "auto",
        help: "One round of the busy look. `auto` is 1.8 s for `beam`, and 2.4 s for the others.",
        store: { $0.bar.busyPeriod = $1 }),
      Key(
        "bar.stall-time", Kinds.seconds(0...86400), default: "20",
        help:
          "Show `words.stalled` after so long with no movement; 0 or a still busy look never does.",
        store: { $0.bar.stallTime = $1 }),
    ]
  }
}
