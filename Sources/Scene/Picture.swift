import Graphics
import System

/// The picture of `@image`.
///
/// The picture is scaled by whole numbers and without smoothing wherever it can be, so that a QR
/// code keeps its sharp and equal modules.
final class Picture {
  /// A picture with a longer side than this, in pixels, is smoothed down to it as it is read.
  private static let largestSide = 1024

  private let image: Image
  /// The side of the squares of one colour that the image is made of, in pixels.
  private let blockSize: Int
  private let data: Mapping
  private let name: String

  /// Reads the PNG file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    let reader = try PNGReader(data, name: name)
    let scale = reader.size.scale(toFit: Size(Picture.largestSide, Picture.largestSide))
    image = try reader.image(scaledTo: reader.size.scaled(by: min(1, scale)))
    blockSize = image.blockSize
  }

  private var sizeInBlocks: Size {
    Size(image.size.width / blockSize, image.size.height / blockSize)
  }

  /// Chooses the size to show the picture at. It must fit into `box`, and should also fit into a
  /// square of `side`.
  ///
  /// The first choice is a whole multiple of the picture's own size. A picture that is too large
  /// for that gets smaller blocks, and is smoothed only if even blocks of one pixel are too large.
  func size(within box: Size, preferring side: Int) -> Size {
    func largestMultiple(of unit: Size, within room: Size) -> Size? {
      let scale = unit.scale(toFit: room)
      return scale >= 1 ? unit.scaled(by: scale.rounded(.down)) : nil
    }
    let preferredBox = Size(min(box.width, side), min(box.height, side))
    return largestMultiple(of: image.size, within: preferredBox)
      ?? largestMultiple(of: sizeInBlocks, within: preferredBox)
      ?? largestMultiple(of: sizeInBlocks, within: box)
      ?? image.size.scaled(by: image.size.scale(toFit: box))
  }

  /// Returns the picture at a size that `size(within:preferring:)` has chosen, or nil if it has to
  /// be read again and that fails.
  func image(ofSize size: Size) -> Image? {
    guard size.width >= sizeInBlocks.width else {
      return try? PNGReader(data, name: name).image(scaledTo: size)
    }
    return image.resizingBlocks(of: blockSize, to: size.width / sizeInBlocks.width)
  }
}
