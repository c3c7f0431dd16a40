import CPixman

/// A pixman image, which holds premultiplied ARGB pixels, an 8-bit mask, or one endless colour.
package final class Image {
  /// The `pixman_image_t`.
  let raw: OpaquePointer
  /// The size in pixels, which is 0x0 for an endless colour.
  package let size: Size
  /// The image that holds the pixels, if this one is only a view of them.
  private let owner: Image?

  private init(_ raw: OpaquePointer?, size: Size, owner: Image? = nil) {
    // Sizes are bounded by the screen's, so this is as fatal as any other failed allocation.
    guard let raw else { fatalError("out of memory") }
    self.raw = raw
    self.size = size
    self.owner = owner
  }

  deinit {
    pixman_image_unref(raw)
  }

  private convenience init(_ format: pixman_format_code_t, _ size: Size) {
    let width = Int32(max(1, size.width))
    let height = Int32(max(1, size.height))
    self.init(pixman_image_create_bits(format, width, height, nil, 0), size: size)
  }

  /// Makes an image of transparent pixels.
  package convenience init(size: Size) {
    self.init(PIXMAN_a8r8g8b8, size)
  }

  /// Makes an image of any pixels, whose pages cost nothing until they are drawn on.
  convenience init(roomFor size: Size) {
    let raw = pixman_image_create_bits_no_clear(
      PIXMAN_a8r8g8b8, Int32(size.width), Int32(size.height), nil, 0)
    self.init(raw, size: size)
  }

  /// Makes a mask that lets nothing through.
  package convenience init(maskOf size: Size) {
    self.init(PIXMAN_a8, size)
  }

  /// Makes an endless image of one colour.
  package convenience init(color: Color) {
    var pixmanColor = pixman_color_t(color.premultiplied)
    self.init(pixman_image_create_solid_fill(&pixmanColor), size: Size(0, 0))
  }

  /// Makes a view of `mask` in which every row is its first row.
  convenience init(repeatingFirstRowOf mask: Image) {
    let width = Int32(mask.size.width)
    let height = Int32(mask.size.height)
    let levels = pixman_image_get_data(mask.raw)
    // With a stride of 0, every row starts at the same address.
    let view = pixman_image_create_bits(PIXMAN_a8, width, height, levels, 0)
    self.init(view, size: mask.size, owner: mask)
  }

  /// Makes a view of the memory of an ARGB image, with as many rows of `width` as fit.
  convenience init(reshaping image: Image, toWidth width: Int) {
    let size = Size(width, image.size.width * image.size.height / width)
    let view = pixman_image_create_bits(
      PIXMAN_a8r8g8b8, Int32(size.width), Int32(size.height), image.pixels(row: 0),
      Int32(width * MemoryLayout<UInt32>.size))
    self.init(view, size: size, owner: image)
  }

  /// Makes an image in which each row has the one colour that `rowColor` gives for its y.
  package convenience init(size: Size, rowColor: (Int) -> Color) {
    self.init(size: size)
    for y in 0..<size.height {
      let pixel = packPixel(rowColor(y).premultiplied * 255)
      pixels(row: y).update(repeating: pixel, count: size.width)
    }
  }

  /// Makes an image in which each column has the one colour that `columnColor` gives for its x.
  /// Only one row is kept.
  package convenience init(size: Size, columnColor: (Int) -> Color) {
    self.init(strip: size)
    let row = pixels(row: 0)
    for x in 0..<size.width { row[x] = columnColor(x).pixel }
  }

  /// Makes an image of transparent pixels in which all rows share their memory.
  convenience init(strip size: Size) {
    let row = Image(size: Size(size.width, 1))
    let view = pixman_image_create_bits(
      PIXMAN_a8r8g8b8, Int32(max(1, size.width)), Int32(max(1, size.height)), row.pixels(row: 0), 0)
    self.init(view, size: size, owner: row)
  }

  /// Returns the colour of a pixel, as it would look on `ground`.
  package func color(x: Int, y: Int, over ground: Color) -> Color {
    let premultiplied = Color(argb: pixels(row: y)[x])
    return Color(channels: premultiplied.channels + ground.channels * (1 - premultiplied.alpha))
  }

  var isSolidColor: Bool { size.width == 0 }

  /// The distance from one row to the next, in bytes.
  var bytesPerRow: Int { Int(pixman_image_get_stride(raw)) }

  /// The distance from one row of an ARGB image to the next, in pixels.
  package var pixelsPerRow: Int { bytesPerRow / MemoryLayout<UInt32>.size }

  /// Returns the start of a row of a mask.
  func bytes(row: Int) -> UnsafeMutablePointer<UInt8> {
    let start = UnsafeMutableRawPointer(pixman_image_get_data(raw)) + row * bytesPerRow
    return start.assumingMemoryBound(to: UInt8.self)
  }

  /// Returns the start of a row of an ARGB image.
  package func pixels(row: Int) -> UnsafeMutablePointer<UInt32> {
    pixman_image_get_data(raw) + row * pixelsPerRow
  }
}

extension pixman_color_t {
  /// Rounds blue, green, red and alpha of 0...1 to 8 bits, and widens them to pixman's 16 bits.
  fileprivate init(_ channels: SIMD4<Float>) {
    let byteRepeater: UInt16 = 0x0101
    let wide = SIMD4<UInt16>(channels * 255 + 0.5) &* byteRepeater
    self.init(red: wide.z, green: wide.y, blue: wide.x, alpha: wide.w)
  }
}
