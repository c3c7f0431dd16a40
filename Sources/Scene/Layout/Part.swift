import Graphics
import Model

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
    case fill(Color)
    /// A rectangle with round ends.
    case pill(Color)
    case box(Color, radius: Int)
    case outline(Color, radius: Int, width: Double)
    case logo
    case picture(Picture)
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

  func moved(x: Int = 0, y: Int = 0) -> Part {
    Part(role, kind, frame: frame.moved(x: x, y: y))
  }
}

/// Parts that move together. They are placed as if the block's top left corner were at (0, 0).
struct Block {
  var parts: [Part] = []
  var size = Size(0, 0)

  func placed(x: Int, y: Int) -> [Part] { parts.map { $0.moved(x: x, y: y) } }
}

/// The parts of a screen from back to front, and what can be touched among them.
struct Arrangement {
  var parts: [Part] = []
  var touchable: [(press: Press, frame: Rect)] = []

  var targets: [TargetMap.Target] {
    touchable.map {
      TargetMap.Target(
        $0.press, columns: $0.frame.x..<$0.frame.right, rows: $0.frame.y..<$0.frame.bottom)
    }
  }

  /// The row below the lowest part.
  var bottom: Int { parts.map { $0.frame.bottom }.max() ?? 0 }

  static func += (whole: inout Arrangement, more: Arrangement) {
    whole.parts += more.parts
    whole.touchable += more.touchable
  }

  func moved(y: Int) -> Arrangement {
    Arrangement(
      parts: parts.map { $0.moved(y: y) },
      touchable: touchable.map { ($0.press, $0.frame.moved(x: 0, y: y)) })
  }

  /// Mirrors everything if the stage is mirrored.
  func directed(on stage: Stage) -> Arrangement {
    Arrangement(
      parts: parts.map { Part($0.role, $0.kind, frame: stage.directed($0.frame)) },
      touchable: touchable.map { ($0.press, stage.directed($0.frame)) })
  }
}
