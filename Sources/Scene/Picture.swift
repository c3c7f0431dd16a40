import Graphics
import System

/// The picture of `@image`. It is enlarged by whole numbers and never smoothed, so that a QR code
/// keeps its sharp, equal modules.
final class Picture {
  /// A larger one is smoothed down to this at once.
  private static let largestSide = 1024

  private let image: Image
  private let blockSize: Int
  private let data: Mapping
  private let name: String

  init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    let reader = try PNGReader(data, name: name)
    let scale = reader.size.scale(toFit: Size(Picture.largestSide, Picture.largestSide))
    image = try reader.image(scaledTo: reader.size.scaled(by: min(1, scale)))
    blockSize = image.blockSize
  }

  private var blocks: Size { Size(image.size.width / blockSize, image.size.height / blockSize) }

  /// The largest whole multiple within both `box` and a square of `side`, or else within `box`.
  /// One that is too large as it is gets smaller blocks; only with none left is it smoothed.
  func size(within box: Size, preferring side: Int) -> Size {
    let wished = Size(min(box.width, side), min(box.height, side))
    let options = [(image.size, wished), (blocks, wished), (blocks, box)]
    for (unit, room) in options where unit.scale(toFit: room) >= 1 {
      return unit.scaled(by: unit.scale(toFit: room).rounded(.down))
    }
    return image.size.scaled(by: image.size.scale(toFit: box))
  }

  func image(ofSize size: Size) -> Image? {
    guard size.width >= blocks.width else {
      return try? PNGReader(data, name: name).image(scaledTo: size)
    }
    return image.resizingBlocks(of: blockSize, to: size.width / blocks.width)
  }
}
