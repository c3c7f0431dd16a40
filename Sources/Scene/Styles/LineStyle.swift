import Graphics

/// A straight track with square ends. The fill has a round tip, which comes in at one end of the
/// track and runs off at the other.
enum LineStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "line", form: .straight) { context in
      let frame = context.frame
      let left = Double(frame.x)
      let radius = Double(frame.height) / 2
      // The fill starts so far outside the frame that its round left end is never seen, and that it
      // is never short enough to shrink to a bead.
      let hiddenStart = left - 3 * radius - 2
      return PillBar(context, trackRadius: 0) { value in
        let tip = left + (Double(frame.width) + radius) * value
        return Pill(from: hiddenStart, to: tip, rows: frame, radius: radius)
      }
    }
  }
}
