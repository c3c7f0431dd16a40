/// Ordinary memory in which one part of the damage is painted.
final class Tile {
  let image: Image
  /// Room for the turned pixels, which is made when a rotation first needs it.
  private var turnedImage: Image?

  init(_ image: Image) { self.image = image }

  /// Returns an image that holds the top left `size` of the tile, turned.
  func turned(_ size: Size, by rotation: Rotation) -> Image {
    guard rotation != .none else { return image }
    let neededSize = rotation.rotate(image.size)
    let result: Image
    if let turnedImage, turnedImage.size == neededSize {
      result = turnedImage
    } else {
      result = Image(size: neededSize)
      turnedImage = result
    }
    image.copy(size, turned: rotation, into: result)
    return result
  }
}
