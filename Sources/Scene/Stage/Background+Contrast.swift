import Graphics

// These methods say how readable a text is on the background, and help it where it is not.
extension Background {
  /// The ground of a text is looked at in this many columns.
  private static let sampledColumns = 16
  private static let opacitySteps = 20

  /// Returns the least contrast of a part's text with what lies behind it, or nil if it has no text.
  /// `parts` are all on the screen, among which there may be a band or a plate.
  func contrast(of part: Part, among parts: [Part]) -> Float? {
    guard let color = part.textColor, !part.ink.isEmpty else { return nil }
    let ink = part.ink
    let covers = parts.filter { $0.frame.contains(ink) }.compactMap { $0.coverColor }
    return (0..<Background.sampledColumns).map { column in
      let x = ink.x + ink.width * column / Background.sampledColumns
      let ground = covers.reduce(self.color(x: x, y: max(0, ink.centerY))) { $1.over($0) }
      return color.contrast(on: ground)
    }.min()
  }

  /// Puts a plate behind each text that is hard to read, as faint as will do.
  func addingPlates(to parts: [Part], margin: Int) -> [Part] {
    var plates: [Part] = []
    let covers = parts.filter { $0.coverColor != nil }
    for part in parts {
      guard let color = part.textColor, !covers.contains(where: { $0.frame.contains(part.ink) })
      else { continue }
      let shade = color.contrast(on: .black) > color.contrast(on: .white) ? Color.black : .white
      let frame = part.ink.inset(x: -2 * margin, y: -margin)
      var plate: [Part] = []
      for step in 1...Background.opacitySteps {
        guard contrast(of: part, among: plate) ?? .infinity < Color.readableContrast else { break }
        let faded = shade.faded(to: Float(step) / Float(Background.opacitySteps))
        plate = [Part(.tray, .box(faded, radius: margin), frame: frame)]
      }
      plates += plate
    }
    // They lie over the logo, and under all else.
    return parts.filter { $0.role == .logo } + plates + parts.filter { $0.role != .logo }
  }
}

extension Part {
  fileprivate var textColor: Color? {
    switch kind {
    case .text(_, let color): color
    case .percent(let face): face.color
    default: nil
    }
  }

  fileprivate var coverColor: Color? {
    switch kind {
    case .fill(let color), .box(let color, _): color
    default: nil
    }
  }
}
