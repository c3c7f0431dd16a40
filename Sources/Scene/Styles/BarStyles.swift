/// Every style. A new one is a file beside this, and a line here.
package enum BarStyles {
  static var all: [StyleEntry] {
    [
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

  static func named(_ name: String) -> StyleEntry? { all.first { $0.name == name } }
}
