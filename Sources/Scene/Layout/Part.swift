import Graphics

/// One thing on the screen, and its box.
package struct Part: Equatable {
  package enum Kind: Equatable {
    /// Secondary text has the secondary colour, which is fainter unless the settings change it.
    case text(TextBlock, isSecondary: Bool)
    case percent(Font)
    /// A tick or a cross, which stands alone or is cut out of a disc.
    case mark(succeeded: Bool, onDisc: Bool)
    /// The thickness is a straight bar's height or a ring's stroke, in pixels.
    case bar(thickness: Int)
    case logo
    /// The picture of `@image`.
    case picture
  }

  package let kind: Kind
  package var frame: Rect

  init(_ kind: Kind, frame: Rect) {
    self.kind = kind
    self.frame = frame
  }

  /// Makes a part that is centred on x = 0 and has its top at y = 0, as a `Block` expects.
  init(_ kind: Kind, size: Size) {
    self.kind = kind
    frame = Rect(size, x: -size.width / 2)
  }

  /// Makes a part of text that is centred on x = 0 and has its top at y = 0.
  init(_ text: TextBlock, isSecondary: Bool = false) {
    self.init(.text(text, isSecondary: isSecondary), size: text.size)
  }

  func moved(x: Int = 0, y: Int = 0) -> Part {
    Part(kind, frame: frame.moved(x: x, y: y))
  }
}
