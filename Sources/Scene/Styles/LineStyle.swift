import Graphics

/// A square-ended track, and a round nose that comes in at one end and runs off at the other.
enum LineStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "line", form: .straight) { context in
      let frame = context.frame
      let left = Double(frame.x)
      let radius = Double(frame.height) / 2
      return PillBar(context, trackRadius: 0) { value in
        let nose = left + (Double(frame.width) + radius) * value
        return Pill(from: left - 3 * radius - 2, to: nose, rows: frame, radius: radius)
      }
    }
  }
}
