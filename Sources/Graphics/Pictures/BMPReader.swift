import System

/// Reads a BMP, which may be compressed with run lengths, as the logos of firmware are.
final class BMPReader: RowReader {
  /// In compressed data, a count of 0 is followed by one of these, or by a number of plain pixels.
  private enum Escape {
    static let endOfRow = 0
    static let endOfPicture = 1
    static let jump = 2
  }

  private let header: BMPHeader
  private let name: String
  /// The file's bytes, which `pixels` points into.
  private let data: Mapping
  private let pixels: ByteView

  /// Reads the header of the file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    let file = ByteView(data.bytes, .littleEndian)
    header = try BMPHeader(file, name: name)
    pixels = file.part(from: header.pixelStart)
    self.data = data
    self.name = name
  }

  var size: Size { header.size }
  var orientation: Orientation { Orientation(flipsY: header.isBottomUp) }
  var colorProfile: ColorProfile? {
    BMPHeader.colorProfile(of: ByteView(data.bytes, .littleEndian))
  }

  private var cutOff: Failure { Failure("\(name) is a broken BMP: the file is cut off") }

  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure) {
    if header.compression == .runsOfBytes || header.compression == .runsOfNibbles {
      return try forEachCompressedRow(body)
    }
    guard pixels.count >= header.bytesPerRow * size.height else { throw cutOff }
    var row = [RGBA](repeating: .zero, count: size.width)
    for y in 0..<size.height {
      let stored = pixels.part(from: y * header.bytesPerRow)
      for x in row.indices { row[x] = pixel(x, of: stored) }
      body(y, row)
    }
  }

  /// Returns one of the pixels that are packed into `stored`.
  private func pixel(_ index: Int, of stored: ByteView) -> RGBA {
    let (offset, bitsBefore) = (index * header.depth).quotientAndRemainder(dividingBy: 8)
    guard header.palette.isEmpty else {
      let entry = (stored.byte(at: offset) << bitsBefore) >> (8 - header.depth)
      return header.palette[Int(entry)]
    }
    let bits = stored.bits(at: offset, length: header.depth / 8)
    var color = RGBA(0, 0, 0, .max)
    for channel in color.indices where header.masks[channel] != 0 {
      let mask = header.masks[channel]
      color[channel] = UInt8(min(255, Float(bits & mask) / Float(mask) * 255 + 0.5))
    }
    return color
  }

  /// The data is pairs of bytes. For example, with 8 bits to a pixel:
  ///
  ///     03 07               the colour 7, three times
  ///     00 03 01 02 03 00   the colours 1, 2 and 3, padded to an even number of bytes
  ///     00 02 05 01         a jump of five columns and one row, which leaves the gap transparent
  ///     00 00               the end of the row
  private func forEachCompressedRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure) {
    let pixelsPerByte = 8 / header.depth
    var row = [RGBA](repeating: .zero, count: size.width)
    var x = 0
    var y = 0
    var rest = pixels

    func take(_ count: Int) throws(Failure) -> ByteView {
      guard rest.count >= count else { throw cutOff }
      defer { rest = rest.part(from: count) }
      return rest
    }
    func put(_ color: RGBA) {
      guard x < size.width else { return }
      row[x] = color
      x += 1
    }
    func finishRows(_ count: Int) {
      for _ in 0..<min(count, size.height - y) {
        body(y, row)
        for index in row.indices { row[index] = .zero }
        y += 1
      }
    }

    while y < size.height {
      let pair = try take(2)
      let repeats = Int(pair.byte(at: 0))
      let second = Int(pair.byte(at: 1))
      if repeats > 0 {
        for index in 0..<repeats { put(pixel(index % pixelsPerByte, of: pair.part(from: 1))) }
      } else if second == Escape.endOfRow {
        finishRows(1)
        x = 0
      } else if second == Escape.endOfPicture {
        finishRows(size.height)
      } else if second == Escape.jump {
        let distances = try take(2)
        x = min(size.width, x + Int(distances.byte(at: 0)))
        finishRows(Int(distances.byte(at: 1)))
      } else {
        let byteCount = (second + pixelsPerByte - 1) / pixelsPerByte
        let plain = try take(byteCount + byteCount % 2)
        for index in 0..<second { put(pixel(index, of: plain)) }
      }
    }
  }
}
