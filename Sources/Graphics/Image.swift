import CPixman

/// A pixman image: premultiplied ARGB pixels, an 8-bit mask, or one colour without end.
package final class Image {
  let raw: OpaquePointer
  package let size: Size
  /// What holds the pixels, where this only looks at them.
  private let owner: Image?

  private init(_ raw: OpaquePointer?, size: Size, owner: Image? = nil) {
    // Sizes are bounded by the screen's, so this is as fatal as any other failed allocation.
    guard let raw else { fatalError("out of memory") }
    self.raw = raw
    self.size = size
    self.owner = owner
  }

  deinit { pixman_image_unref(raw) }

  private convenience init(_ format: pixman_format_code_t, _ size: Size) {
    let width = Int32(max(1, size.width))
    let height = Int32(max(1, size.height))
    self.init(pixman_image_create_bits(format, width, height, nil, 0), size: size)
  }

  /// Transparent at first.
  package convenience init(size: Size) { self.init(PIXMAN_a8r8g8b8, size) }

  package convenience init(maskOf size: Size) { self.init(PIXMAN_a8, size) }

  package convenience init(color: Color) {
    var wide = pixman_color_t(color.premultiplied)
    self.init(pixman_image_create_solid_fill(&wide), size: Size(0, 0))
  }

  /// A mask whose every row is the first row of `mask`.
  convenience init(repeatingFirstRowOf mask: Image) {
    let width = Int32(mask.size.width)
    let height = Int32(mask.size.height)
    self.init(
      pixman_image_create_bits(PIXMAN_a8, width, height, pixman_image_get_data(mask.raw), 0),
      size: mask.size, owner: mask)
  }

  /// Pixels of one colour a row.
  package convenience init(size: Size, rowColor: (Int) -> Color) {
    self.init(size: size)
    for y in 0..<size.height {
      pixels(row: y).update(
        repeating: packPixel(rowColor(y).premultiplied * 255), count: size.width)
    }
  }

  var stride: Int { Int(pixman_image_get_stride(raw)) }

  func bytes(row: Int) -> UnsafeMutablePointer<UInt8> {
    (UnsafeMutableRawPointer(pixman_image_get_data(raw)) + row * stride)
      .assumingMemoryBound(to: UInt8.self)
  }

  func pixels(row: Int) -> UnsafeMutablePointer<UInt32> {
    pixman_image_get_data(raw) + row * (stride / 4)
  }
}

extension pixman_color_t {
  fileprivate init(_ channels: SIMD4<Float>) {
    let wide = SIMD4<UInt16>(channels * 255 + 0.5) &* 257
    self.init(red: wide.z, green: wide.y, blue: wide.x, alpha: wide.w)
  }
}
