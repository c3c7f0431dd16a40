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
    (self.raw, self.size, self.owner) = (raw, size, owner)
  }

  deinit { pixman_image_unref(raw) }

  private convenience init(_ format: pixman_format_code_t, _ size: Size) {
    let (width, height) = (Int32(max(1, size.width)), Int32(max(1, size.height)))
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
    let (width, height) = (Int32(mask.size.width), Int32(mask.size.height))
    self.init(
      pixman_image_create_bits(PIXMAN_a8, width, height, pixman_image_get_data(mask.raw), 0),
      size: mask.size, owner: mask)
  }

  /// A gradient from top to bottom, rasterised once.
  package convenience init(gradient colors: [Color], size: Size) {
    self.init(size: size)
    let colors = colors.count == 1 ? colors + colors : colors
    let stops = colors.enumerated().map { index, color in
      pixman_gradient_stop_t(
        x: pixman_fixed_t(index * 65536 / (colors.count - 1)), color: pixman_color_t(color.channels)
      )
    }
    var top = pixman_point_fixed_t(x: 0, y: 0)
    var bottom = pixman_point_fixed_t(x: 0, y: pixman_fixed_t(max(1, size.height)) << 16)
    let gradient = Image(
      pixman_image_create_linear_gradient(&top, &bottom, stops, Int32(stops.count)), size: size)
    pixman_image_set_repeat(gradient.raw, PIXMAN_REPEAT_PAD)
    pixman_image_composite32(
      PIXMAN_OP_SRC, gradient.raw, nil, raw, 0, 0, 0, 0, 0, 0, Int32(size.width), Int32(size.height)
    )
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

/// A cached 8-bit mask at its place on the screen.
package struct Mask {
  let image: Image
  package let frame: Rect
  private let start: UnsafeMutablePointer<UInt8>
  private let stride: Int

  init(_ image: Image, x: Int, y: Int) {
    self.image = image
    frame = Rect(image.size, x: x, y: y)
    (start, stride) = (image.bytes(row: 0), image.stride)
  }

  /// Rasterises `coverage`, which gets the centre of each pixel and gives 0...1.
  package init(_ frame: Rect, coverage: (Float, Float) -> Float) {
    self.init(Image(maskOf: frame.size), x: frame.x, y: frame.y)
    for y in 0..<frame.height {
      for x in 0..<frame.width {
        start[y * stride + x] = level(coverage(Float(frame.x + x) + 0.5, Float(frame.y + y) + 0.5))
      }
    }
  }

  /// Sets `count` levels from (x, y) on, which must lie inside the frame, to this mask's own,
  /// scaled by `factor`. That is only asked where the mask is not empty.
  @inline(__always)
  func scaleRow(
    x: Int, y: Int, count: Int, into levels: UnsafeMutablePointer<UInt8>, by factor: (Int) -> Float
  ) {
    let own = start + (y - frame.y) * stride + (x - frame.x)
    for index in 0..<count {
      levels[index] =
        own[index] == 0 ? 0 : level(Float(own[index]) * (1 / 255) * factor(x &+ index))
    }
  }
}

/// Coverage as a mask's level. NaN is 0.
@inline(__always)
func level(_ coverage: Float) -> UInt8 {
  coverage > 0 ? coverage < 1 ? UInt8(truncatingIfNeeded: Int32(coverage * 255 + 0.5)) : 255 : 0
}
