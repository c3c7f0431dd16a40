import Graphics

/// Round at both ends. The tip's centre goes from one end's centre to the other's, so 0 is a dot.
enum CapsuleStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "capsule", form: .straight, thickness: 10) { context in
      let frame = context.frame
      let left = Double(frame.x)
      let width = Double(frame.width)
      let height = Double(frame.height)
      return PillBar(context, trackRadius: height / 2) { value in
        Pill(
          from: left, to: left + height + (width - height) * value, rows: frame, radius: height / 2)
      }
    }
  }
}
