import Graphics

/// One thing on the screen, and its box. An element is kept for as long as its part stays equal.
package struct Part: Equatable {
  /// What a part is for. The raw value is what messages call it.
  package enum Role: String {
    case logo
    case title
    /// The bar, or the spinner or the seal that takes its place.
    case bar
    /// The percentage, an amount, or the outcome with its mark.
    case caption = "percentage"
    case message
    case details = "line of details"
    case step = "checklist"
    case footer
    /// The tray's panel and its rules.
    case tray
    case log
    case fact = "row of facts"
    case picture
    case prompt
  }

  package enum Kind: Equatable {
    case text(TextBlock, Color)
    case percent(PercentFace)
    case mark(Mark, Color)
    /// The thickness is a straight bar's height or a ring's stroke, in pixels.
    case bar(thickness: Int, Color)
    case spinner
    case seal(succeeded: Bool)
    /// The spinner or the seal of one row of the checklist.
    case rowSpinner
    case rowSeal(succeeded: Bool)
    case stillSeal(succeeded: Bool, Color, ink: Color)
    case fill(Color)
    /// A rectangle with round ends.
    case pill(Color)
    case box(Color, radius: Int)
    case outline(Color, radius: Int, width: Double)
    case logo
    case picture(Picture)
    /// The scene fills this in before it draws.
    case blank(Blank)
  }

  package let role: Role
  package var kind: Kind
  package var frame: Rect

  init(_ role: Role, _ kind: Kind, frame: Rect) {
    self.role = role
    self.kind = kind
    self.frame = frame
  }

  /// Makes a part of text whose box has its top left corner at (`x`, `y`).
  init(_ role: Role, _ text: TextBlock, _ color: Color, x: Int, y: Int) {
    self.init(role, .text(text, color), frame: Rect(text.size, x: x, y: y))
  }

  /// The pixels that the part can cover. A line of text leaves some of its box empty.
  package var ink: Rect {
    switch kind {
    case .text(let text, _): text.ink.moved(x: frame.x, y: frame.y)
    case .percent(let face):
      frame.rows(
        frame.y + face.digits.baseline - face.digits.capHeight, frame.y + face.digits.baseline)
    default: frame
    }
  }

  package var isCut: Bool { if case .text(let text, _) = kind { text.isCut } else { false } }

  func moved(x: Int = 0, y: Int = 0) -> Part {
    Part(role, kind, frame: frame.moved(x: x, y: y))
  }
}
