typealias EightPixels = SIMD8<UInt32>

/// Dithers opaque ARGB pixels and packs them into two, three or four bytes, eight at a time.
///
/// Swift's shifts become vector instructions only where their distances are constants. The common
/// formats therefore have functions of their own, with the distances written out.
struct PackingLoops {
  /// One row of pixels to convert.
  struct Row: BitwiseCopyable {
    /// The pixels must be readable up to the next multiple of eight.
    let pixels: UnsafePointer<UInt32>
    let count: Int
    /// What to add to each eight pixels before their low bits are dropped.
    let noise: EightPixels
    let target: UnsafeMutableRawPointer
  }

  let format: PixelFormat

  @_optimize(speed)
  func pack(_ row: Row) {
    if format == .rgb565 {
      packRGB565(row)
    } else if isXRGBOrXBGR {
      packWords(row)
    } else {
      packAny(row)
    }
  }

  // MARK: Formats

  private var isXRGBOrXBGR: Bool {
    format.bytes == 4 && format.green == 8 && format.red + format.blue == 16
  }

  @_optimize(speed) @inline(never)
  private func packRGB565(_ row: Row) {
    let noise = row.noise
    convert(row, bytesPerPixel: 2) { original in
      let color = PackingLoops.dither(original, noise, redAndBlueBits: 5, greenBits: 6)
      let red = (color &>> 8) & 0b11111_000000_00000
      let green = (color &>> 5) & 0b00000_111111_00000
      let blue = (color &>> 3) & 0b00000_000000_11111
      return red | green | blue
    }
  }

  /// Packs XRGB or XBGR, for a panel of 18 or 24 bits.
  @_optimize(speed) @inline(never)
  private func packWords(_ row: Row) {
    let noise = row.noise
    let isXRGB = format.red == 16
    if format.tones == .full {
      // Only XBGR comes here, because XRGB of 24 bits is a plain copy.
      convert(row, bytesPerPixel: 4) {
        PackingLoops.swapRedAndBlue($0)
      }
    } else if isXRGB {
      convert(row, bytesPerPixel: 4) {
        PackingLoops.ditherToSixBits($0, noise)
      }
    } else {
      convert(row, bytesPerPixel: 4) {
        PackingLoops.swapRedAndBlue(PackingLoops.ditherToSixBits($0, noise))
      }
    }
  }

  /// Packs any format. Eight pixels are dithered at a time, but their channels are moved into place
  /// one pixel at a time, because those shifts are not constants.
  @_optimize(speed) @inline(never)
  private func packAny(_ row: Row) {
    let noise = row.noise
    let format = format
    let depth = format.depth
    // Only a pixel of two bytes has less than a byte for each colour.
    let droppedRedAndBlueBits = format.bytes == 2 ? 8 - depth.red : 0
    let droppedGreenBits = format.bytes == 2 ? 8 - depth.green : 0
    let alpha = format.alphaBits

    convert(row, bytesPerPixel: format.bytes) { original in
      let color =
        switch (depth.red, depth.green) {
        case (8, _): original
        case (6, _): PackingLoops.ditherToSixBits(original, noise)
        case (_, 6): PackingLoops.dither(original, noise, redAndBlueBits: 5, greenBits: 6)
        default: PackingLoops.dither(original, noise, redAndBlueBits: 5, greenBits: 5)
        }
      let red = ((color &>> 16) & 0xFF) &>> droppedRedAndBlueBits
      let green = ((color &>> 8) & 0xFF) &>> droppedGreenBits
      let blue = (color & 0xFF) &>> droppedRedAndBlueBits
      return (red &<< format.red) | (green &<< format.green) | (blue &<< format.blue) | alpha
    }
  }

  @inline(__always)
  private static func swapRedAndBlue(_ color: EightPixels) -> EightPixels {
    let alphaAndGreen = color & 0xFF00_FF00
    let red = (color &>> 16) & 0xFF
    let blue = color & 0xFF
    return alphaAndGreen | red | (blue &<< 16)
  }

  // MARK: Dithering

  /// Adds noise to each channel, so that keeping only its top bits gives the right colour on
  /// average.
  ///
  /// A display widens a channel to eight bits by repeating its top bits below it. Subtracting that
  /// excess first makes the mean come out right. It also leaves room for the noise, so that one
  /// addition serves all three channels without a carry between them.
  ///
  /// For example, take a red of 100 on a panel with five bits. The excess is 100 >> 5 = 3, which
  /// leaves 97. Noise of 0...7 makes that 97...104, whose top five bits are 12 in seven pixels out
  /// of eight and 13 in the eighth. The panel shows 12 as 99 and 13 as 107, so the mean is 100.
  @inline(__always)
  private static func dither(
    _ color: EightPixels, _ noise: EightPixels, redAndBlueBits: UInt32, greenBits: UInt32
  ) -> EightPixels {
    let redAndBlueMask: UInt32 = (0xFF &>> redAndBlueBits) &* 0x01_0001
    let greenMask: UInt32 = (0xFF &>> greenBits) &<< 8
    let redAndBlueExcess = (color &>> redAndBlueBits) & redAndBlueMask
    let greenExcess = (color &>> greenBits) & greenMask
    return color &- redAndBlueExcess &- greenExcess &+ noise
  }

  /// Dithers each channel to six bits, and widens it to eight again by repeating its top two bits.
  @inline(__always)
  private static func ditherToSixBits(_ original: EightPixels, _ noise: EightPixels) -> EightPixels
  {
    let color = dither(original, noise, redAndBlueBits: 6, greenBits: 6)
    let topSixBits = color & 0xFFFC_FCFC
    let repeatedBits = (color &>> 6) & 0x0003_0303
    return topSixBits | repeatedBits
  }

  // MARK: Writing

  /// Passes the pixels through `transform` in groups of eight, and writes the lowest
  /// `bytesPerPixel` bytes of each result to the row's target.
  @inline(__always)
  private func convert(_ row: Row, bytesPerPixel: Int, _ transform: (EightPixels) -> EightPixels) {
    let groupSize = EightPixels.scalarCount
    var source = UnsafeRawPointer(row.pixels)
    var target = row.target
    var remaining = row.count
    while remaining > 0 {
      let packed = transform(source.loadUnaligned(as: EightPixels.self))
      if remaining >= groupSize && bytesPerPixel == 2 {
        target.storeBytes(of: SIMD8<UInt16>(truncatingIfNeeded: packed), as: SIMD8<UInt16>.self)
      } else if remaining >= groupSize && bytesPerPixel == 4 {
        target.storeBytes(of: packed, as: EightPixels.self)
      } else {
        for lane in 0..<min(remaining, groupSize) {
          PackingLoops.store(
            packed[lane], byteCount: bytesPerPixel, at: target + lane &* bytesPerPixel)
        }
      }
      source += MemoryLayout<EightPixels>.size
      target += groupSize &* bytesPerPixel
      remaining &-= groupSize
    }
  }

  /// Writes the lowest two, three or four bytes of one pixel.
  @inline(__always)
  private static func store(_ pixel: UInt32, byteCount: Int, at place: UnsafeMutableRawPointer) {
    place.storeBytes(of: UInt16(truncatingIfNeeded: pixel), as: UInt16.self)
    if byteCount > 2 {
      (place + 2).storeBytes(of: UInt8(truncatingIfNeeded: pixel >> 16), as: UInt8.self)
    }
    if byteCount > 3 {
      (place + 3).storeBytes(of: UInt8(truncatingIfNeeded: pixel >> 24), as: UInt8.self)
    }
  }
}
