extension KeyTable {
  /// The keys of `[input]`.
  static var inputKeys: [Key] {
    [
      Key(
        "input.pattern", Kinds.pattern, default: "",
        help: "Reads a tool of your own, as `--pattern` does.",
        store: { $0.inputPattern = $1 })
    ]
  }
}
