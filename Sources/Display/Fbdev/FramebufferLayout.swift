import CSystem
import Graphics
import System

/// Where and how a framebuffer device holds its visible pixels. Any program can change this.
struct FramebufferLayout: Equatable {
  enum Encoding: Equatable {
    /// A pixel's bits are its colour.
    case direct(PixelFormat)
    /// A pixel is one byte that picks a colour from a palette, which vitrine must fill.
    case palette(PixelFormat.Tones)
    /// A byte holds eight pixels, with the leftmost in its lowest bit.
    case oneBit(isSetBitWhite: Bool)
  }

  let size: Size
  let bitsPerPixel: Int
  /// This is nil if vitrine cannot draw in the device's way.
  let encoding: Encoding?
  let stride: Int
  /// The distance from the start of a mapping of the device to the first visible pixel, in bytes.
  let offset: Int
  /// How many bytes such a mapping has.
  let byteCount: Int

  /// Returns nil if the device has gone.
  init?(of file: File) {
    var fixed = fb_fix_screeninfo()
    var variable = fb_var_screeninfo()
    guard file.control(FBIOGET_FSCREENINFO, &fixed), file.control(FBIOGET_VSCREENINFO, &variable)
    else { return nil }
    size = Size(Int(clamping: variable.xres), Int(clamping: variable.yres))
    bitsPerPixel = Int(clamping: variable.bits_per_pixel)
    encoding = fixed.type == FB_TYPE_PACKED_PIXELS ? variable.encoding(visual: fixed.visual) : nil
    stride = Int(clamping: fixed.line_length)
    // The mapping starts at a page boundary, but the device's memory may start within that page.
    let lead = Int64(fixed.smem_start % UInt(getpagesize()))
    byteCount = Int(clamping: lead + Int64(fixed.smem_len))
    // The visible part may be panned to anywhere within that memory.
    let rowOffset = Double(variable.yoffset) * Double(fixed.line_length)
    let columnOffset = Double(variable.xoffset) * Double(variable.bits_per_pixel) / 8
    offset = Int(min(Double(lead) + rowOffset + columnOffset, Double(Int32.max)))
  }

  /// The layout in words, such as "800x480, 16 bits".
  var text: String { "\(size.text), \(bitsPerPixel) \(bitsPerPixel == 1 ? "bit" : "bits")" }
}

extension fb_var_screeninfo {
  fileprivate func encoding(visual: UInt32) -> FramebufferLayout.Encoding? {
    let hasPalette = visual == FB_VISUAL_PSEUDOCOLOR
    switch bits_per_pixel {
    case 1: return .oneBit(isSetBitWhite: visual != FB_VISUAL_MONO01)
    case 8 where hasPalette: return .palette(grayscale == 1 ? .gray : .cube(.palette))
    case 8 where grayscale == 1: return .direct(PixelFormat(oneByte: .gray))
    case 8: return colorCube.map { .direct(PixelFormat(oneByte: .cube($0))) }
    default: return pixelFormat.map { .direct($0) }
    }
  }

  /// The colours of a byte that has a few bits for each of them, or nil if it has no such bits.
  private var colorCube: ColorCube? {
    let fields = [red, green, blue]
    guard fields.allSatisfy({ $0.offset < 8 && (1...4).contains($0.length) }) else { return nil }
    let usedBits = fields.reduce(0) { $0 + ((1 << Int($1.length)) - 1) << Int($1.offset) }
    let bitCount = fields.reduce(0) { $0 + Int($1.length) }
    // Fields that overlap would have lost bits to a carry.
    guard usedBits <= UInt8.max, usedBits.nonzeroBitCount == bitCount else { return nil }
    let axes = fields.map { ColorCube.Axis(levels: 1 << $0.length, step: 1 << $0.offset) }
    return ColorCube(red: axes[0], green: axes[1], blue: axes[2])
  }

  /// The layout of a pixel of two to four bytes, or nil if vitrine cannot draw in that layout.
  private var pixelFormat: PixelFormat? {
    let bytesRoundedUp = Int(clamping: bits_per_pixel &+ 7) / 8
    let format = PixelFormat(
      bytes: bytesRoundedUp, red: red.offset, green: green.offset, blue: blue.offset)
    let highestShift = max(format.red, format.green, format.blue)
    guard (2...4).contains(format.bytes), highestShift < UInt32.bitWidth else { return nil }
    let hasExpectedDepth = format.depth == (red.length, green.length, blue.length)
    return hasExpectedDepth ? format : nil
  }
}
