/// A key, a button or a target on the screen that has been pressed.
package enum Press: Equatable, Sendable {
  package enum Direction: UInt8, Sendable {
    case up
    case down
    case left
    case right
  }

  /// One byte of UTF-8.
  case byte(UInt8)
  case enter
  case backspace
  case clear
  case escape
  /// Ctrl-C or Ctrl-D.
  case interrupt
  case next
  case previous
  case arrow(Direction)
  /// A button takes what has the focus.
  case select
  case choose(Int)
  case focus(Int)
  case page(Int)
  case layer(Keyboard.Layer)
  /// Any other key, which only pauses the countdown.
  case other

  /// Returns what one byte from a terminal means, outside an escape sequence. Returns nil for a
  /// byte that means nothing here, such as the NUL of a break or a loose cable.
  package init?(typed byte: UInt8) {
    func control(_ letter: Unicode.Scalar) -> UInt8 { UInt8(ascii: letter) - UInt8(ascii: "@") }
    let delete: UInt8 = 0x7F
    switch byte {
    case UInt8(ascii: "\r"), UInt8(ascii: "\n"): self = .enter
    case UInt8(ascii: "\t"): self = .next
    case delete, control("H"): self = .backspace
    case control("U"): self = .clear
    case control("["): self = .escape
    case control("C"), control("D"): self = .interrupt
    case ..<UInt8(ascii: " "), .max: return nil
    default: self = .byte(byte)
    }
  }
}

/// A place on a screen, as shares of its width and its height.
package struct Spot: Equatable, Sendable {
  package var x: Double
  package var y: Double

  package init(_ x: Double, _ y: Double) {
    self.x = x
    self.y = y
  }
}

/// The state of a finger or a pointer after it has changed.
package struct PointerReport: Equatable, Sendable {
  package enum Motion: Equatable, Sendable {
    /// The spot is on the panel as it is built, before the picture's rotation is undone.
    case to(Spot)
    /// A mouse has moved by this many pixels.
    case by(x: Int, y: Int)
    /// The contact was lost, so its end chooses nothing.
    case lost
  }

  package let motion: Motion
  package let isDown: Bool
  /// A finger needs no cursor.
  package let isFinger: Bool

  package init(_ motion: Motion, isDown: Bool, isFinger: Bool) {
    self.motion = motion
    self.isDown = isDown
    self.isFinger = isFinger
  }
}

/// One thing that the person at the screen or at a terminal has done.
package enum UserInput: Equatable, Sendable {
  /// A key of the screen's own keyboard, or a button.
  case key(Press)
  /// A key on a terminal, where a choice is typed out.
  case terminalKey(Press)
  case pointer(PointerReport)
  case capsLock(Bool)
  case means(Prompt.Means)
}
