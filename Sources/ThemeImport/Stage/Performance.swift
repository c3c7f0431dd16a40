import Graphics
import System

/// One picture on the screen.
struct Placement: Hashable {
  /// Where a picture goes among vitrine's own.
  enum Layer {
    /// That depends on its size and on what moves near it.
    case either
    case backdrop
    case logo
  }

  let picture: Gallery.ID
  let x: Int
  let y: Int
  var opacity: UInt8 = 255
  var layer = Layer.either
}

/// All that a theme shows during a boot, at each tick of its clock.
struct Performance {
  /// The colours of the screen's top and bottom, as 0xRRGGBB.
  var top: UInt32 = 0
  var bottom: UInt32 = 0
  var ticksPerSecond = 50
  /// Each tick has its pictures from back to front.
  var ticks: [[Placement]] = []
}

extension Gallery {
  func frame(of placement: Placement) -> Rect {
    Rect(size(of: placement.picture), x: placement.x, y: placement.y)
  }

  func box(around placements: some Sequence<Placement>) -> Rect {
    placements.reduce(.empty) { $0.union(frame(of: $1)) }
  }

  /// Returns the part `area` of the screen. It is transparent where none of the pictures lies.
  func compose(_ placements: [Placement], in area: Rect) throws(Failure) -> Image {
    let image = Image(size: area.size)
    let canvas = Canvas(image, showing: area, scratch: Scratch())
    try spend(pixels: area.area)
    for placement in placements {
      try spend(pixels: frame(of: placement).intersection(area).area)
      canvas.draw(
        Paint(try self.image(of: placement.picture), x: placement.x, y: placement.y),
        opacity: Float(placement.opacity) / 255)
    }
    return image
  }
}
