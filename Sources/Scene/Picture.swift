import Graphics
import System

/// The picture of `@image`, or the code of `@qr`.
///
/// The picture is scaled by whole numbers and without smoothing wherever it can be, so that a QR
/// code keeps its sharp and equal modules.
package final class Picture: Equatable {
  /// A picture with a longer side than this, in pixels, is smoothed down to it as it is read.
  private static let largestSide = 1024
  /// The side of the largest QR code with its border, in modules.
  private static let mostModules = 185

  private let image: Image
  /// The side of the squares of one colour that the image is made of, in pixels.
  private let blockSize: Int
  /// The file of an `@image`, or nil for a `@qr`.
  private let file: (data: Mapping, name: String)?

  /// Reads the file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    file = (data, name)
    let opened = try PictureFile(data, name: name)
    let scale = opened.size.scale(toFit: Size(Picture.largestSide, Picture.largestSide))
    image = try opened.image(scaledTo: opened.size.scaled(by: min(1, scale)))
    blockSize = image.blockSize
  }

  /// Returns nil if there is no text.
  init?(qrCode text: String) {
    guard !text.isEmpty, let code = Image.qrCode(of: text) else { return nil }
    image = code
    blockSize = 1
    file = nil
  }

  package static func == (left: Picture, right: Picture) -> Bool { left === right }

  var isQRCode: Bool { file == nil }

  /// The number of blocks along the longer side, or nil if there are too many for a QR code.
  var moduleCount: Int? {
    let count = max(sizeInBlocks.width, sizeInBlocks.height)
    return count <= Picture.mostModules ? count : nil
  }

  private var sizeInBlocks: Size {
    Size(image.size.width / blockSize, image.size.height / blockSize)
  }

  /// Chooses the size to show the picture at. It must fit into `box` unless it is a `@qr`, and
  /// should also fit into a square of `side`.
  ///
  /// The first choice is a whole multiple of the picture's own size. A picture that is too large
  /// for that gets smaller blocks, and is smoothed only if even blocks of one pixel are too large.
  func size(within box: Size, preferring side: Int) -> Size {
    func largestMultiple(of unit: Size, within room: Size) -> Size? {
      let scale = unit.scale(toFit: room)
      return scale >= 1 ? unit.scaled(by: scale.rounded(.down)) : nil
    }
    guard moduleCount != nil else {
      // This is no code, so it loses nothing by being smoothed, and may be wider than the square.
      let room = Size(box.width, min(box.height, side))
      return largestMultiple(of: image.size, within: room)
        ?? image.size.scaled(by: image.size.scale(toFit: room))
    }
    let preferredBox = Size(min(box.width, side), min(box.height, side))
    return largestMultiple(of: image.size, within: preferredBox)
      ?? largestMultiple(of: sizeInBlocks, within: preferredBox)
      ?? largestMultiple(of: sizeInBlocks, within: box)
      ?? (isQRCode ? image.size : image.size.scaled(by: image.size.scale(toFit: box)))
  }

  /// Returns the picture at a size that `size(within:preferring:)` has chosen, or nil if it has to
  /// be read again and that fails.
  func image(ofSize size: Size) -> Image? {
    guard size.width % sizeInBlocks.width == 0 && size.height % sizeInBlocks.height == 0 else {
      return file.flatMap { try? PictureFile($0.data, name: $0.name).image(scaledTo: size) }
    }
    return image.resizingBlocks(of: blockSize, to: size.width / sizeInBlocks.width)
  }
}
