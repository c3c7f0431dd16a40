/// The list of all styles. A new style needs a file beside this one, and a line in `all`.
package enum BarStyles {
  /// The value of `bar.style` that stands for no bar.
  static var nameOfNoBar: String { "none" }

  static var all: [StyleEntry] {
    [
      BeamStyle.entry,
      RetroStyle.entry,
      CapsuleStyle.entry,
      LineStyle.entry,
      SegmentedLineStyle.entry,
      RingStyle.entry,
      SegmentedRingStyle.entry,
      DonutStyle.entry,
      PieStyle.entry,
    ]
  }

  package static var names: [String] { all.map { $0.name } }

  /// Returns the style with this name, or nil if there is none, as for `nameOfNoBar`.
  static func named(_ name: String) -> StyleEntry? {
    all.first { $0.name == name }
  }
}
