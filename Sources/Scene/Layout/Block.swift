import Graphics
import Settings

/// One row of the layout, whose parts move together. All lengths are in pixels.
struct Block {
  /// The parts, placed as if the block's centre were at x = 0 and its top at y = 0.
  var parts: [Part]
  var height: Int
  /// The distance to the block above.
  var gap: Int
  /// Where the settings want the block's centre, if they say.
  var place = Settings.Place()
  /// The further height that the block may come to need. That much is kept free below the stack,
  /// so that nothing has to move when the block grows.
  var reserve = 0
  /// Whether the block's content comes and goes. A stack is centred without such blocks.
  var isTransient = false

  init(_ parts: [Part], gap: Int, place: Settings.Place = Settings.Place()) {
    self.parts = parts
    self.gap = gap
    self.place = place
    height = parts.map { $0.frame.bottom }.max() ?? 0
  }
}
