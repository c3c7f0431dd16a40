/// The 8x8 Bayer matrix, which decides for each pixel whether a colour is rounded up or down.
///
/// The matrix is fixed to the screen, so that a partial repaint matches what lies around it.
enum Dither {
  /// The number of rows and of columns after which the matrix repeats.
  static let period = 8
  static let thresholdCount = 64
  /// The number of bits that a threshold has.
  static let thresholdBits: UInt32 = 6

  /// Returns the row or column of the matrix that a screen coordinate falls on.
  @inline(__always)
  static func phase(of coordinate: Int) -> Int {
    coordinate & (period - 1)
  }

  /// Returns a pixel's threshold, in `0..<thresholdCount`. The thresholds are evenly spread: the
  /// first row is 0, 32, 8, 40, 2, 34, 10, 42.
  static func threshold(x: Int, y: Int) -> Int {
    // The lowest three bits of `x ^ y` and of `y` are interleaved, in reverse order.
    let mixed = x ^ y
    let highBits = (mixed & 1) << 5 | (y & 1) << 4
    let middleBits = (mixed & 2) << 2 | (y & 2) << 1
    let lowBits = (mixed & 4) >> 1 | (y & 4) >> 2
    return highBits | middleBits | lowBits
  }
}
