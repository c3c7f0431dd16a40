/// Converts pixels for displays that have 256 colours or fewer. Such displays are small or slow,
/// so it takes one pixel at a time.
struct CoarsePacker {
  /// A colour that differs from the background by less than this counts as background, so that a
  /// gentle gradient stays clean, and so does black on a background that is nearly black.
  private static let faintestInk = 17
  /// A colour that differs from the background by this much or more is solid. What lies between
  /// the two, such as the bar's track, is dithered.
  private static let solidInk = 110
  private static let highestLevel = 255

  let format: PixelFormat
  /// The colour of the background, as 0xAARRGGBB.
  let paper: UInt32

  func pack(
    _ pixels: UnsafePointer<UInt32>, count: Int, x: Int, y: Int, into row: UnsafeMutableRawPointer
  ) {
    for index in 0..<count {
      let threshold = Dither.threshold(x: x + index, y: y)
      var word = convert(Channels(pixels[index]), threshold: threshold).littleEndian
      (row + index * format.bytes).copyMemory(from: &word, byteCount: format.bytes)
    }
  }

  private func convert(_ color: Channels, threshold: Int) -> UInt32 {
    switch format.tones {
    case .blackAndWhite:
      return isWhite(color, threshold: threshold) ? .max : format.alphaBits
    case .cube(let cube):
      func part(_ level: Int, _ axis: ColorCube.Axis) -> Int {
        CoarsePacker.dither(level, to: Int(axis.levels), threshold: threshold) * Int(axis.step)
      }
      let index =
        part(color.red, cube.red) + part(color.green, cube.green) + part(color.blue, cube.blue)
      return UInt32(index)
    case .gray, .full, .sixBit:
      return UInt32(color.brightness)
    }
  }

  /// Decides by how far a colour stands out from the background, and not by its brightness. A blue
  /// bar is darker than mid-grey, so a cut by brightness would lose it on a dark background.
  private func isWhite(_ color: Channels, threshold: Int) -> Bool {
    let paper = Channels(paper)
    let contrast = max(
      abs(color.red - paper.red), abs(color.green - paper.green), abs(color.blue - paper.blue))
    let range = CoarsePacker.solidInk - CoarsePacker.faintestInk
    let isInk = (contrast - CoarsePacker.faintestInk) * Dither.thresholdCount > threshold * range
    let isPaperWhite = paper.brightness > CoarsePacker.highestLevel / 2
    return isInk != isPaperWhite
  }

  /// Maps a level of 0...255 to one of `count` levels, which is right on average over the matrix.
  ///
  /// For example, with six levels, 102 is level 2 exactly. 127 is about level 2.5, so it becomes 3
  /// at half of the thresholds and 2 at the others.
  private static func dither(_ level: Int, to count: Int, threshold: Int) -> Int {
    let inSixtyFourths = level * (count - 1) * Dither.thresholdCount / highestLevel
    return (inSixtyFourths + threshold) / Dither.thresholdCount
  }
}

/// The three levels of a pixel, each in 0...255.
private struct Channels {
  let red: Int
  let green: Int
  let blue: Int

  init(_ pixel: UInt32) {
    red = Int(pixel >> 16 & 0xFF)
    green = Int(pixel >> 8 & 0xFF)
    blue = Int(pixel & 0xFF)
  }

  /// The kernel weighs the colours in the same way.
  var brightness: Int { (3 * red + 6 * green + blue) / 10 }
}
