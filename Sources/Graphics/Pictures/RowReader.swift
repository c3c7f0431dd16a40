import System

/// A pixel as red, green, blue and alpha. The colours are not premultiplied.
typealias RGBA = SIMD4<UInt8>

/// Reads a still picture a row at a time, so that a large one need not be whole in memory. A reader
/// can go through its rows only once.
protocol RowReader: AnyObject {
  /// The size of the picture as it is stored.
  var size: Size { get }
  /// How the stored picture must be turned to be upright.
  var orientation: Orientation { get }
  /// The start of the picture's ICC profile, if it has one.
  var colorProfile: ByteView? { get }

  /// Lets the reader make `size` smaller if that saves work, as long as it stays at least `wanted`.
  func shrink(toward wanted: Size)
  /// Calls `body` with the y and the pixels of each row, in the order in which they are stored.
  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure)
}

extension RowReader {
  var orientation: Orientation { Orientation() }
  var colorProfile: ByteView? { nil }
  func shrink(toward wanted: Size) {}
}

extension Size {
  /// The largest width and height of a picture, in pixels.
  private static let pictureSideLimit = 8192

  /// Throws unless a picture may have this size.
  func checkAsPicture(named name: String) throws(Failure) {
    guard width > 0, height > 0 else { throw Failure("\(name) is broken: it has no pixels") }
    guard max(width, height) <= Size.pictureSideLimit else {
      throw Failure("\(name) is \(text), past the limit of 8192x8192")
    }
  }
}
