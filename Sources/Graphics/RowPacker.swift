/// Converts rows of opaque ARGB to a display's format. pixman's own dither is skipped on its
/// fast paths and a hundred times slower off them, so this has one, eight pixels at a time.
struct RowPacker {
  private typealias Eight = SIMD8<UInt32>

  let format: PixelFormat
  private let isCopy: Bool
  /// For each of eight rows and eight starting columns, what to add before the low bits go.
  private var noise: [Eight] = []

  init(format: PixelFormat) {
    self.format = format
    isCopy = format == .xrgb8888
    guard format.depth.red < 8 else { return }
    for place in 0..<64 {
      var eight = Eight.zero
      for lane in 0..<8 {
        let threshold = UInt32(ditherThreshold(x: place + lane, y: place / 8))
        let outer = threshold >> (format.depth.red - 2)
        let green = threshold >> (format.depth.green - 2)
        eight[lane] = outer << 16 | green << 8 | outer
      }
      noise.append(eight)
    }
  }

  /// `x` and `y` are the row's place on the display. `pixels` must be readable up to the next
  /// multiple of eight.
  @_optimize(speed)
  func pack(
    _ pixels: UnsafePointer<UInt32>, count: Int, x: Int, y: Int, into row: UnsafeMutableRawPointer
  ) {
    guard !isCopy else { return row.copyMemory(from: pixels, byteCount: count * 4) }
    let noise = noise.isEmpty ? .zero : noise[(y & 7) * 8 + x & 7]
    if format == .rgb565 {
      packRGB565(pixels, count: count, noise: noise, into: row)
    } else if format.bytes == 4 && format.green == 8 && format.red + format.blue == 16 {
      packWords(pixels, count: count, noise: noise, into: row)
    } else {
      packAny(pixels, count: count, noise: noise, into: row)
    }
  }

  // Swift's shifts become vector instructions only where their distances are constants.
  @_optimize(speed) @inline(never)
  private func packRGB565(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: Eight, into row: UnsafeMutableRawPointer
  ) {
    convert(pixels, count: count, into: row, bytes: 2) {
      let color = RowPacker.dither($0, noise, outer: 5, green: 6)
      return (color &>> 8 & 0xF800) | (color &>> 5 & 0x07E0) | (color &>> 3 & 0x001F)
    }
  }

  /// XRGB or XBGR, for a panel of 18 or 24 bits.
  @_optimize(speed) @inline(never)
  private func packWords(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: Eight, into row: UnsafeMutableRawPointer
  ) {
    if !format.isSixBit {
      convert(pixels, count: count, into: row, bytes: 4) { RowPacker.swapRedAndBlue($0) }
    } else if format.red == 16 {
      convert(pixels, count: count, into: row, bytes: 4) { RowPacker.ditherToSixBits($0, noise) }
    } else {
      convert(pixels, count: count, into: row, bytes: 4) {
        RowPacker.swapRedAndBlue(RowPacker.ditherToSixBits($0, noise))
      }
    }
  }

  /// Dithers eight at a time, and lays the channels out one pixel at a time.
  @_optimize(speed) @inline(never)
  private func packAny(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: Eight, into row: UnsafeMutableRawPointer
  ) {
    let format = format
    let depth = format.depth
    let (outerLoss, greenLoss) = format.bytes == 2 ? (8 - depth.red, 8 - depth.green) : (0, 0)
    let alpha =
      format.bytes == 4
      ? ~(255 << format.red | 255 << format.green | 255 << format.blue) : UInt32(0)
    convert(pixels, count: count, into: row, bytes: format.bytes) { original in
      let color =
        switch (depth.red, depth.green) {
        case (8, _): original
        case (6, _): RowPacker.ditherToSixBits(original, noise)
        case (_, 6): RowPacker.dither(original, noise, outer: 5, green: 6)
        default: RowPacker.dither(original, noise, outer: 5, green: 5)
        }
      let red = ((color &>> 16 & 255) &>> outerLoss) &<< format.red
      let green = ((color &>> 8 & 255) &>> greenLoss) &<< format.green
      let blue = ((color & 255) &>> outerLoss) &<< format.blue
      return red | green | blue | alpha
    }
  }

  @inline(__always)
  private static func swapRedAndBlue(_ color: Eight) -> Eight {
    (color & 0xFF00_FF00) | (color &>> 16 & 255) | (color & 255) &<< 16
  }

  @inline(__always)
  private static func ditherToSixBits(_ original: Eight, _ noise: Eight) -> Eight {
    let color = dither(original, noise, outer: 6, green: 6)
    return (color & 0xFFFC_FCFC) | (color &>> 6 & 0x030303)
  }

  /// A display widens n bits to eight by repeating them. Taking those top bits off first undoes
  /// that, so the mean comes out right, and leaves room for the noise in all three bytes at once.
  @inline(__always)
  private static func dither(_ color: Eight, _ noise: Eight, outer: UInt32, green: UInt32) -> Eight
  {
    let outerExcess = color &>> outer & ((255 &>> outer) &* 0x010001)
    let greenExcess = color &>> green & ((255 &>> green) &<< 8)
    return color &- outerExcess &- greenExcess &+ noise
  }

  @inline(__always)
  private func convert(
    _ pixels: UnsafePointer<UInt32>, count: Int, into row: UnsafeMutableRawPointer, bytes: Int,
    _ transform: (Eight) -> Eight
  ) {
    var source = UnsafeRawPointer(pixels)
    var target = row
    var left = count
    while left > 0 {
      let packed = transform(source.loadUnaligned(as: Eight.self))
      if left >= 8 && bytes == 2 {
        target.storeBytes(of: SIMD8<UInt16>(truncatingIfNeeded: packed), as: SIMD8<UInt16>.self)
      } else if left >= 8 && bytes == 4 {
        target.storeBytes(of: packed, as: Eight.self)
      } else {
        for lane in 0..<min(left, 8) {
          let pixel = packed[lane]
          let place = target + lane &* bytes
          place.storeBytes(of: UInt16(truncatingIfNeeded: pixel), as: UInt16.self)
          if bytes > 2 {
            (place + 2).storeBytes(of: UInt8(truncatingIfNeeded: pixel >> 16), as: UInt8.self)
          }
          if bytes > 3 {
            (place + 3).storeBytes(of: UInt8(truncatingIfNeeded: pixel >> 24), as: UInt8.self)
          }
        }
      }
      source += 32
      target += 8 &* bytes
      left &-= 8
    }
  }
}
