import Graphics

/// A straight bar that is round at both ends.
///
/// The centre of the fill's tip goes from the centre of one end to the centre of the other, so a
/// value of 0 is a dot.
enum CapsuleStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "capsule", form: .straight, thickness: 10) { context in
      let frame = context.frame
      let left = Double(frame.x)
      let width = Double(frame.width)
      let diameter = Double(frame.height)
      return PillBar(context, trackRadius: diameter / 2) { value in
        let right = left + diameter + (width - diameter) * value
        return Pill(from: left, to: right, rows: frame, radius: diameter / 2)
      }
    }
  }
}
