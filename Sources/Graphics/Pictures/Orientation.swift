/// How a stored picture becomes upright. It is first flipped, and then its axes are swapped.
///
/// For example, a camera that was held on its side asks for a quarter turn clockwise. That is a
/// flip of y followed by the swap:
///
///     stored   flipped   swapped
///     A B      C D       C A
///     C D      A B       D B
struct Orientation: Equatable {
  var flipsX = false
  var flipsY = false
  var swapsAxes = false

  /// Converts a stored size to an upright one, or the reverse.
  func turn(_ size: Size) -> Size { swapsAxes ? Size(size.height, size.width) : size }

  /// Returns where a part of the upright picture lies in the stored one, which has `storedSize`.
  func storedPart(_ part: Rect, within storedSize: Size) -> Rect {
    var stored = swapsAxes ? Rect(turn(part.size), x: part.y, y: part.x) : part
    if flipsX { stored.x = storedSize.width - stored.right }
    if flipsY { stored.y = storedSize.height - stored.bottom }
    return stored
  }

  /// Returns where a part of the stored picture, which has `storedSize`, lies in the upright one.
  func uprightPart(_ stored: Rect, within storedSize: Size) -> Rect {
    var part = stored
    if flipsX { part.x = storedSize.width - stored.right }
    if flipsY { part.y = storedSize.height - stored.bottom }
    return swapsAxes ? Rect(turn(part.size), x: part.y, y: part.x) : part
  }

  func upright(_ stored: Image) -> Image {
    guard self != Orientation() else { return stored }
    let result = Image(size: turn(stored.size))
    let target = result.pixels(row: 0)
    let stepOfX = swapsAxes ? result.pixelsPerRow : 1
    let stepOfY = swapsAxes ? 1 : result.pixelsPerRow
    for y in 0..<stored.size.height {
      let row = stored.pixels(row: flipsY ? stored.size.height - 1 - y : y)
      for x in 0..<stored.size.width {
        target[x * stepOfX + y * stepOfY] = row[flipsX ? stored.size.width - 1 - x : x]
      }
    }
    return result
  }
}

extension Image {
  /// Returns this image turned clockwise by so many quarters.
  package func turned(byQuarters turns: Int) -> Image {
    Orientation(flipsX: turns >= 2, flipsY: turns == 1 || turns == 2, swapsAxes: turns % 2 == 1)
      .upright(self)
  }
}

extension Orientation {
  /// Reads the orientation from EXIF data, which starts with a TIFF header.
  init(exif bytes: UnsafeRawBufferPointer) {
    let offsetOfDirectory = 4
    let sizeOfCount = 2
    let sizeOfEntry = 12
    let offsetOfValue = 8
    let orientationTag = 0x0112

    let tiff = ByteView(bytes, bytes.first == UInt8(ascii: "I") ? .littleEndian : .bigEndian)
    let directory = tiff.part(from: tiff.length(at: offsetOfDirectory))
    let entries = (0..<directory.unsigned16(at: 0)).lazy.map { sizeOfCount + $0 * sizeOfEntry }
    let entry = entries.first { directory.unsigned16(at: $0) == orientationTag }
    // EXIF numbers the eight orientations from 1, which is upright.
    let number = entry.map { directory.unsigned16(at: $0 + offsetOfValue) } ?? 1
    self.init(
      flipsX: [2, 3, 7, 8].contains(number), flipsY: [3, 4, 6, 7].contains(number),
      swapsAxes: (5...8).contains(number))
  }
}
