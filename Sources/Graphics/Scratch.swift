/// Reusable memory for the masks of shapes that change from frame to frame.
package final class Scratch {
  /// The size of the mask, and of the wide tiles that `Painter` paints. A mask and a tile together
  /// are small enough to stay in the processor's cache.
  static let size = Size(384, 24)

  let mask = Image(maskOf: Scratch.size)
  /// A view of `mask` in which every row is its first row.
  let repeatedFirstRow: Image

  package init() {
    repeatedFirstRow = Image(repeatingFirstRowOf: mask)
  }
}
