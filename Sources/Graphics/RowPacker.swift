/// Converts rows of opaque ARGB pixels to a display's format.
///
/// The packer has a dither of its own, because pixman skips its dither on its fast paths, and is a
/// hundred times slower off them.
struct RowPacker {
  private enum Method {
    /// The display's format is the one that is drawn in.
    case copy
    case loops(PackingLoops)
    case coarse(CoarsePacker)
  }

  let format: PixelFormat
  private let method: Method
  /// What to add to eight pixels before their low bits are dropped, for each row of the dither
  /// matrix and each column that they may start in. The table is empty if nothing is dithered.
  private var noiseTable: [EightPixels] = []

  /// `paper` is the colour of the background, as 0xAARRGGBB.
  init(format: PixelFormat, paper: UInt32) {
    self.format = format
    switch format.tones {
    case .full where format == .xrgb8888:
      method = .copy
    case .blackAndWhite, .gray, .cube:
      method = .coarse(CoarsePacker(format: format, paper: paper))
    case .full, .sixBit:
      method = .loops(PackingLoops(format: format))
      guard format.depth.red < 8 else { return }
      for y in 0..<Dither.period {
        for x in 0..<Dither.period {
          noiseTable.append(RowPacker.noise(x: x, y: y, for: format))
        }
      }
    }
  }

  /// Converts the top left of `image`, and writes it to `place` in `buffer`. Each row must be readable
  /// up to the next multiple of eight pixels.
  @_optimize(speed) @inline(never)
  func pack(_ image: Image, to place: Rect, in buffer: PixelBuffer) {
    let x = place.x
    let count = place.width
    let pixelsPerRow = image.pixelsPerRow
    let stride = buffer.stride
    @inline(__always) func forEachRow(
      _ body: (Int, UnsafePointer<UInt32>, UnsafeMutableRawPointer) -> Void
    ) {
      var pixels = UnsafePointer(image.pixels(row: 0))
      var row = buffer.address(x: x, y: place.y)
      for y in place.y..<place.bottom {
        body(y, pixels, row)
        pixels += pixelsPerRow
        row += stride
      }
    }
    switch method {
    case .copy:
      forEachRow { _, pixels, row in
        row.copyMemory(from: pixels, byteCount: count * MemoryLayout<UInt32>.size)
      }
    case .coarse(let packer):
      forEachRow { y, pixels, row in packer.pack(pixels, count: count, x: x, y: y, into: row) }
    case .loops(let loops):
      forEachRow { y, pixels, row in
        let noiseIndex = Dither.phase(of: y) * Dither.period + Dither.phase(of: x)
        let noise = noiseTable.isEmpty ? .zero : noiseTable[noiseIndex]
        VectorUnit.run(
          loops, on: PackingLoops.Row(pixels: pixels, count: count, noise: noise, target: row))
      }
    }
  }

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
}
