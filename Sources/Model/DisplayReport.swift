/// What a renderer has done to a virtual terminal, so that the session can undo it after a crash.
package struct ConsoleClaim: Equatable {
  /// The terminal's number, such as 1 for /dev/tty1.
  package let number: Int
  /// The bits that the renderer cleared in the terminal's local modes (`c_lflag`).
  package var clearedLocalModes: UInt32 = 0
  /// The bits that the renderer cleared in the terminal's input modes (`c_iflag`).
  package var clearedInputModes: UInt32 = 0

  /// The terminal that has the display in its place, so that no other program gets the keys.
  package var keyboard: Int?

  package init(number: Int) { self.number = number }
}

/// What a renderer has found to draw on.
package struct DisplayReport: Equatable {
  package enum Presence: UInt8 {
    case present
    case missing
    /// Another program is DRM master.
    case taken
    /// There is a screen, but its driver has refused every way of showing on it.
    case refused
    /// There is a screen, but its driver has not taken a frame yet.
    case trying
  }

  /// One screen that is drawn on. Its size is that of the upright picture.
  package struct Screen: Equatable {
    package let name: String
    package let width: Int
    package let height: Int
    package let isOneBit: Bool

    package init(name: String, width: Int, height: Int, isOneBit: Bool) {
      self.name = name
      self.width = width
      self.height = height
      self.isOneBit = isOneBit
    }
  }

  package let presence: Presence
  package var screens: [Screen] = []
  /// Whether a screen is driven directly, so that no compositor has the input devices.
  package var hasOwnScreen = false
  /// Whether the renderer has looked for screens. It does not while the picture is hidden.
  package var hasLooked = true
  /// Why there is no display, in words for the user.
  package let reason: String
  /// What the renderer has done to a virtual terminal, or nil if it has claimed none.
  package let console: ConsoleClaim?

  package init(_ presence: Presence, reason: String = "", console: ConsoleClaim? = nil) {
    self.presence = presence
    self.reason = reason
    self.console = console
  }
}
