extension KeyTable {
  /// The keys of `[layout]`.
  static var layoutKeys: [Key] {
    [
      Key(
        "layout.anchors", Kinds.choice([("regular", AnchorChoice.regular), ("splash", .splash)]),
        default: "regular",
        help:
          "`splash` gives `beam` a large logo and a short bar. `--splash` makes it the default.",
        store: { $0.layout.anchors = $1 }),
      Key(
        "layout.align", Kinds.choice([("center", Alignment.center), ("start", .start)]),
        default: "center",
        help: "`start` puts everything on one side, to leave room for a photograph.",
        store: { $0.layout.alignment = $1 }),
      Key(
        "layout.direction",
        Kinds.choice([("ltr", Direction.leftToRight), ("rtl", .rightToLeft)]).orAuto,
        default: "auto",
        help: "`rtl` mirrors the layout. With `beam`, `auto` follows the words in the settings.",
        store: { $0.layout.direction = $1 }),
      Key(
        "layout.outcome", Kinds.choice([("plain", OutcomeChoice.plain), ("results", .results)]),
        default: "plain",
        help: "`results` ends a checklist in a large verdict beside all its rows.",
        store: { $0.layout.outcome = $1 }),
      Key(
        "layout.artwork", Kinds.edges.orAuto, default: "auto",
        help: "The box that nothing is drawn on. `auto` is the logo and `background.artwork`.",
        store: { $0.layout.artwork = $1 }),
    ]
  }
}
