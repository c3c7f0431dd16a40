/// Paints damage into a display's buffer. It composites a small tile at a time in ordinary
/// memory, then turns and converts that tile on its way out, so no copy of the screen exists.
package final class Painter {
  private let tile = Image(size: Scratch.size)
  private let scratch = Scratch()
  private var turned: Image?
  private var packer = RowPacker(format: .xrgb8888)

  package init() {}

  /// `damage` and `draw` are in the coordinates of the upright picture. `draw` must cover its
  /// canvas with opaque pixels.
  @_optimize(speed)
  package func paint(
    _ damage: Damage, into buffer: PixelBuffer, rotation: Rotation, draw: (Canvas) -> Void
  ) {
    let upright = rotation.rotate(buffer.size)
    if packer.format != buffer.format { packer = RowPacker(format: buffer.format) }
    for index in 0..<damage.count {
      damage[index].intersection(Rect(upright)).forEachTile(of: Scratch.size) { part in
        draw(Canvas(tile, showing: part, scratch: scratch))
        let place = rotation.rotate(part, within: upright)
        let source = rotation == .none ? tile : rotate(part.size, rotation)
        var from = source.pixels(row: 0)
        var to = buffer.address(x: place.x, y: place.y)
        let stride = source.stride / 4
        for y in place.y..<place.bottom {
          packer.pack(from, count: place.width, x: place.x, y: y, into: to)
          from += stride
          to += buffer.stride
        }
      }
    }
  }

  private func rotate(_ size: Size, _ rotation: Rotation) -> Image {
    let wanted = rotation.rotate(Scratch.size)
    let result = turned.flatMap { $0.size == wanted ? $0 : nil } ?? Image(size: wanted)
    turned = result
    tile.copy(size, turned: rotation, into: result)
    return result
  }
}
