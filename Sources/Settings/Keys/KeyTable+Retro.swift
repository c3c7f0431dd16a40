extension KeyTable {
  /// The keys of `[retro]`, which only the style of that name uses.
  static var retroKeys: [Key] {
    [
      Key(
        "retro.radius", Kinds.number(0...5), default: "5",
        help: "Corner radius. All of `retro`'s lengths are in tenths of the bar's thickness.",
        store: { $0.retro.radius = $1 }),
      Key(
        "retro.border", Kinds.number(0...6), default: "2",
        help: "Width of the stroke on the outline, half of which shows.",
        store: { $0.retro.border = $1 }),
      Key(
        "retro.border-color", Kinds.colors, default: "#04060A, #465063",
        help: "The stroke, from top to bottom.",
        store: { $0.retro.borderColors = $1 }),
      Key(
        "retro.shadow-color", Kinds.color, default: "#00000080",
        help: "The shadow inside the groove.",
        store: { $0.retro.shadow = $1 }),
      Key(
        "retro.shadow-blur", Kinds.number(0...20), default: "3",
        help: "Its blur.",
        store: { $0.retro.shadowBlur = $1 }),
      Key(
        "retro.shadow-offset", Kinds.number(-10...10), default: "1",
        help: "How far down it falls.",
        store: { $0.retro.shadowOffset = $1 }),
      Key(
        "retro.glare-color", Kinds.color, default: "#FFFFFF4D",
        help: "Over the fill's upper half.",
        store: { $0.retro.glare = $1 }),
      Key(
        "retro.shimmer-color", Kinds.color, default: "#FFFFFFB3",
        help: "The middle of the shimmer.",
        store: { $0.retro.shimmer = $1 }),
      Key(
        "retro.shimmer-glow", Kinds.number(0...20), default: "5",
        help: "The blur of its glow.",
        store: { $0.retro.shimmerGlow = $1 }),
      Key(
        "retro.shimmer-time", Kinds.seconds(0.2...60), default: "1.5",
        help: "One crossing.",
        store: { $0.retro.shimmerTime = $1 }),
      Key(
        "retro.shimmer-rest", Kinds.seconds(0...3600), default: "3",
        help: "The pause between two.",
        store: { $0.retro.shimmerRest = $1 }),
    ]
  }
}
