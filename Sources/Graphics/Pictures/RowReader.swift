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
  var colorProfile: ColorProfile? { get }
  /// Whether the picture is in CMYK, whose colours only a profile can tell.
  var isOfInks: Bool { get }

  /// Has the rows keep the numbers of the file, because the caller converts them by the profile.
  /// Otherwise the reader makes sRGB of them as well as it can.
  func leaveColorsAsStored()
  /// Lets the reader make `size` smaller if that saves work, as long as it stays at least `wanted`.
  func shrink(toward wanted: Size)
  /// Calls `body` with the y and the pixels of each row, in the order in which they are stored.
  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure)
}

extension RowReader {
  var orientation: Orientation { Orientation() }
  var colorProfile: ColorProfile? { nil }
  var isOfInks: Bool { false }
  func leaveColorsAsStored() {}
  func shrink(toward wanted: Size) {}

  /// Calls `body` with the y and the pixels of each row, after any `conversion`.
  func forEachRow(after conversion: ColorConversion?, _ body: (Int, UnsafePointer<RGBA>) -> Void)
    throws(Failure)
  {
    guard let conversion else { return try forEachRow(body) }
    leaveColorsAsStored()
    try forEachRow { y, pixels in conversion.convert(pixels, count: size.width) { body(y, $0) } }
  }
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
