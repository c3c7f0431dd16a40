/// Converts rows of opaque ARGB pixels to a display's format, eight pixels at a time.
///
/// The packer has a dither of its own, because pixman skips its dither on its fast paths, and is a
/// hundred times slower off them.
///
/// Swift's shifts become vector instructions only where their distances are constants. The common
/// formats therefore have functions of their own, with the distances written out.
struct RowPacker {
  private typealias EightPixels = SIMD8<UInt32>

  let format: PixelFormat
  /// Whether the display's format is the one that is drawn in, so that rows need no conversion.
  private let isPlainCopy: Bool
  /// What to add to eight pixels before their low bits are dropped, for each row of the dither
  /// matrix and each column that they may start in. The table is empty if nothing is dithered.
  private var noiseTable: [EightPixels] = []

  init(format: PixelFormat) {
    self.format = format
    isPlainCopy = format == .xrgb8888
    guard format.depth.red < 8 else { return }
    for y in 0..<Dither.period {
      for x in 0..<Dither.period {
        noiseTable.append(RowPacker.noise(x: x, y: y, for: format))
      }
    }
  }

  /// Converts `count` pixels and writes them to `row`, which is at (`x`, `y`) on the display.
  /// `pixels` must be readable up to the next multiple of eight.
  @_optimize(speed)
  func pack(
    _ pixels: UnsafePointer<UInt32>, count: Int, x: Int, y: Int, into row: UnsafeMutableRawPointer
  ) {
    if isPlainCopy {
      row.copyMemory(from: pixels, byteCount: count * MemoryLayout<UInt32>.size)
      return
    }
    let noiseIndex = Dither.phase(of: y) * Dither.period + Dither.phase(of: x)
    let noise = noiseTable.isEmpty ? .zero : noiseTable[noiseIndex]
    if format == .rgb565 {
      packRGB565(pixels, count: count, noise: noise, into: row)
    } else if isXRGBOrXBGR {
      packWords(pixels, count: count, noise: noise, into: row)
    } else {
      packAny(pixels, count: count, noise: noise, into: row)
    }
  }

  // MARK: Formats

  private var isXRGBOrXBGR: Bool {
    format.bytes == 4 && format.green == 8 && format.red + format.blue == 16
  }

  @_optimize(speed) @inline(never)
  private func packRGB565(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: EightPixels,
    into row: UnsafeMutableRawPointer
  ) {
    convert(pixels, count: count, into: row, bytesPerPixel: 2) { original in
      let color = RowPacker.dither(original, noise, redAndBlueBits: 5, greenBits: 6)
      let red = (color &>> 8) & 0b11111_000000_00000
      let green = (color &>> 5) & 0b00000_111111_00000
      let blue = (color &>> 3) & 0b00000_000000_11111
      return red | green | blue
    }
  }

  /// Packs XRGB or XBGR, for a panel of 18 or 24 bits.
  @_optimize(speed) @inline(never)
  private func packWords(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: EightPixels,
    into row: UnsafeMutableRawPointer
  ) {
    let isXRGB = format.red == 16
    if !format.isSixBit {
      // Only XBGR comes here, because XRGB of 24 bits is a plain copy.
      convert(pixels, count: count, into: row, bytesPerPixel: 4) {
        RowPacker.swapRedAndBlue($0)
      }
    } else if isXRGB {
      convert(pixels, count: count, into: row, bytesPerPixel: 4) {
        RowPacker.ditherToSixBits($0, noise)
      }
    } else {
      convert(pixels, count: count, into: row, bytesPerPixel: 4) {
        RowPacker.swapRedAndBlue(RowPacker.ditherToSixBits($0, noise))
      }
    }
  }

  /// Packs any format. Eight pixels are dithered at a time, but their channels are moved into place
  /// one pixel at a time, because those shifts are not constants.
  @_optimize(speed) @inline(never)
  private func packAny(
    _ pixels: UnsafePointer<UInt32>, count: Int, noise: EightPixels,
    into row: UnsafeMutableRawPointer
  ) {
    let format = format
    let depth = format.depth
    // Only a pixel of two bytes has less than a byte for each colour.
    let droppedRedAndBlueBits = format.bytes == 2 ? 8 - depth.red : 0
    let droppedGreenBits = format.bytes == 2 ? 8 - depth.green : 0
    let alpha: UInt32 =
      format.bytes == 4 ? ~(0xFF << format.red | 0xFF << format.green | 0xFF << format.blue) : 0

    convert(pixels, count: count, into: row, bytesPerPixel: format.bytes) { original in
      let color =
        switch (depth.red, depth.green) {
        case (8, _): original
        case (6, _): RowPacker.ditherToSixBits(original, noise)
        case (_, 6): RowPacker.dither(original, noise, redAndBlueBits: 5, greenBits: 6)
        default: RowPacker.dither(original, noise, redAndBlueBits: 5, greenBits: 5)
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

  /// Returns the noise for the eight pixels from (`x`, `y`) on. Each channel's noise is the dither
  /// threshold, cut down to as many bits as the channel is going to lose.
  private static func noise(x: Int, y: Int, for format: PixelFormat) -> EightPixels {
    let droppedRedAndBlueBits = 8 - format.depth.red
    let droppedGreenBits = 8 - format.depth.green
    var noise = EightPixels.zero
    for lane in 0..<EightPixels.scalarCount {
      let threshold = UInt32(Dither.threshold(x: x + lane, y: y))
      let redAndBlue = threshold >> (Dither.thresholdBits - droppedRedAndBlueBits)
      let green = threshold >> (Dither.thresholdBits - droppedGreenBits)
      noise[lane] = redAndBlue << 16 | green << 8 | redAndBlue
    }
    return noise
  }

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
  /// `bytesPerPixel` bytes of each result to `row`.
  @inline(__always)
  private func convert(
    _ pixels: UnsafePointer<UInt32>, count: Int, into row: UnsafeMutableRawPointer,
    bytesPerPixel: Int, _ transform: (EightPixels) -> EightPixels
  ) {
    let groupSize = EightPixels.scalarCount
    var source = UnsafeRawPointer(pixels)
    var target = row
    var remaining = count
    while remaining > 0 {
      let packed = transform(source.loadUnaligned(as: EightPixels.self))
      if remaining >= groupSize && bytesPerPixel == 2 {
        target.storeBytes(of: SIMD8<UInt16>(truncatingIfNeeded: packed), as: SIMD8<UInt16>.self)
      } else if remaining >= groupSize && bytesPerPixel == 4 {
        target.storeBytes(of: packed, as: EightPixels.self)
      } else {
        for lane in 0..<min(remaining, groupSize) {
          RowPacker.store(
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
