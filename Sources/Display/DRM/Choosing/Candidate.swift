import Graphics

/// The calls with which frames are given to a driver, with the best first.
package enum Calls: CaseIterable {
  case atomic
  case legacy
  /// After a legacy modeset, one buffer is painted while it is showing, and never flipped.
  case inPlace
}

/// One way of putting a picture on a connector.
package struct Candidate: Equatable {
  /// How the screen gets from what it shows now to our first frame.
  package enum Takeover {
    /// The picture changes between two refreshes.
    case flip
    /// The screen may go blank for a moment.
    case modeset
  }

  package let route: Route
  package let mode: Mode
  package let format: ScanoutFormat
  package let takeover: Takeover
  package let calls: Calls

  /// The size of one buffer, apart from any padding.
  package var byteCount: Int { mode.pixelCount * format.pixels.bytes }

  /// The candidate in words, such as "1920x1080@60, xrgb8888".
  var text: String { "\(mode.text), \(format.name)" }
}
