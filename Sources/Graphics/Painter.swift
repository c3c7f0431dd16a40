/// Paints damage into a display's buffer.
///
/// The painter composites one small tile at a time in ordinary memory, and then turns and converts
/// that tile on its way to the buffer. No copy of the whole screen exists.
package final class Painter {
  /// A square of this side has as many pixels as `Scratch.size`.
  private static let squareSide = 96

  private let wideTile = Tile(Image(roomFor: Scratch.size))
  /// The same memory in another shape, so that narrow damage needs fewer tiles. Wider damage is
  /// better off with the long rows of the wide tile.
  private let squareTile: Tile
  private let scratch = Scratch()
  private let paper: UInt32
  private var packer: RowPacker

  /// `paper` is the colour of the background, as 0xAARRGGBB. A black-and-white display shows what
  /// stands out from it.
  package init(paper: UInt32 = 0) {
    self.paper = paper
    squareTile = Tile(Image(reshaping: wideTile.image, toWidth: Painter.squareSide))
    packer = RowPacker(format: .xrgb8888, paper: paper)
  }

  /// Calls `draw` for each tile of `damage`, and writes the result to `buffer`.
  ///
  /// `damage` and `draw` use the coordinates of the upright picture. `draw` must cover its canvas
  /// with opaque pixels.
  @_optimize(speed) @inline(never)
  package func paint(
    _ damage: Damage, into buffer: PixelBuffer, rotation: Rotation, draw: (Canvas) -> Void
  ) {
    let uprightSize = rotation.rotate(buffer.size)
    if packer.format != buffer.format {
      packer = RowPacker(format: buffer.format, paper: paper)
    }
    for index in 0..<damage.count {
      let visible = damage[index].intersection(Rect(uprightSize))
      let tile = visible.width <= Painter.squareSide ? squareTile : wideTile
      visible.forEachTile(of: tile.image.size) { part in
        draw(Canvas(tile.image, showing: part, scratch: scratch))
        let place = rotation.rotate(part, within: uprightSize)
        packer.pack(tile.turned(part.size, by: rotation), to: place, in: buffer)
      }
    }
  }
}
