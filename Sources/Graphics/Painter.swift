/// Paints damage into a display's buffer.
///
/// The painter composites one small tile at a time in ordinary memory, and then turns and converts
/// that tile on its way to the buffer. No copy of the whole screen exists.
package final class Painter {
  private let tile = Image(size: Scratch.size)
  private let scratch = Scratch()
  /// Room for the turned tile, which is made when a rotation first needs it.
  private var turnedTile: Image?
  private let paper: UInt32
  private var packer: RowPacker

  /// `paper` is the colour of the background, as 0xAARRGGBB. A black-and-white display shows what
  /// stands out from it.
  package init(paper: UInt32 = 0) {
    self.paper = paper
    packer = RowPacker(format: .xrgb8888, paper: paper)
  }

  /// Calls `draw` for each tile of `damage`, and writes the result to `buffer`.
  ///
  /// `damage` and `draw` use the coordinates of the upright picture. `draw` must cover its canvas
  /// with opaque pixels.
  @_optimize(speed)
  package func paint(
    _ damage: Damage, into buffer: PixelBuffer, rotation: Rotation, draw: (Canvas) -> Void
  ) {
    let uprightSize = rotation.rotate(buffer.size)
    if packer.format != buffer.format {
      packer = RowPacker(format: buffer.format, paper: paper)
    }
    for index in 0..<damage.count {
      let visible = damage[index].intersection(Rect(uprightSize))
      visible.forEachTile(of: Scratch.size) { part in
        draw(Canvas(tile, showing: part, scratch: scratch))
        let place = rotation.rotate(part, within: uprightSize)
        let image = rotation == .none ? tile : turnTile(part.size, by: rotation)
        write(image, to: place, in: buffer)
      }
    }
  }

  /// Returns an image that holds the top left `size` of the tile, turned.
  private func turnTile(_ size: Size, by rotation: Rotation) -> Image {
    let neededSize = rotation.rotate(Scratch.size)
    let result: Image
    if let turnedTile, turnedTile.size == neededSize {
      result = turnedTile
    } else {
      result = Image(size: neededSize)
      turnedTile = result
    }
    tile.copy(size, turned: rotation, into: result)
    return result
  }

  /// Converts the top left of `image` to the buffer's format, and writes it to `place`.
  @_optimize(speed) @inline(__always)
  private func write(_ image: Image, to place: Rect, in buffer: PixelBuffer) {
    var source = image.pixels(row: 0)
    var target = buffer.address(x: place.x, y: place.y)
    let pixelsPerRow = image.pixelsPerRow
    for y in place.y..<place.bottom {
      packer.pack(source, count: place.width, x: place.x, y: y, into: target)
      source += pixelsPerRow
      target += buffer.stride
    }
  }
}
