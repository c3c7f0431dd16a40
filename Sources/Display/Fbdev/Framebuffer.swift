import CSystem
import Graphics
import Settings
import System

/// A Linux framebuffer device, for boards with no DRM driver. It has one buffer and no events.
final class Framebuffer: Output, Backend {
  let kind = BackendKind.framebuffer
  let path: String
  let rotation: Rotation
  /// The name that the driver gives itself.
  let driver: String
  private let file: File
  let pixels: PixelBuffer
  private(set) var isGone = false
  private(set) var wantsFrame = true
  private var isSuspended = false

  /// The paths of all framebuffer devices, in numerical order.
  static var allPaths: [String] {
    Path.names(in: "/dev").filter { $0.removing(prefix: "fb")?.number != nil }.map { "/dev/" + $0 }
  }

  init(path: String, settings: Settings.Display) throws(Failure) {
    let file = try attempt("open \(path)", File.open(path, O_RDWR))
    var fixed = fb_fix_screeninfo()
    var variable = fb_var_screeninfo()
    guard file.control(FBIOGET_FSCREENINFO, &fixed), file.control(FBIOGET_VSCREENINFO, &variable)
    else {
      throw Failure("\(path) is not a framebuffer")
    }
    let screenSettings = settings.screen(named: Path.name(of: path))
    guard screenSettings.isEnabled != false else { throw Failure("the settings turn \(path) off") }
    guard fixed.type == FB_TYPE_PACKED_PIXELS, var format = variable.pixelFormat else {
      throw Failure(
        "\(path) has \(variable.bits_per_pixel) bits a pixel in a layout that vitrine cannot draw")
    }
    if screenSettings.format == .rgb666 && format.bytes > 2 { format.tones = .sixBit }

    // The mapping starts at a page boundary, but the device's memory may start within that page.
    let lead = Int(fixed.smem_start % UInt(getpagesize()))
    let memory = try attempt(
      "map \(path)", Mapping.shared(file, count: lead + Int(clamping: fixed.smem_len)))
    // The visible part may be panned to anywhere within that memory.
    let stride = Int(clamping: fixed.line_length)
    let rowOffset = Int(clamping: variable.yoffset) * stride
    let columnOffset = Int(clamping: variable.xoffset) * format.bytes
    guard
      let pixels = PixelBuffer(
        memory, offset: lead + rowOffset + columnOffset, stride: stride, size: variable.visibleSize,
        format: format)
    else {
      throw Failure("\(path) has less memory than its size needs")
    }

    self.path = path
    self.file = file
    self.pixels = pixels
    rotation = screenSettings.fixedRotation ?? .none
    driver = withUnsafeBytes(of: fixed.id) { String(bytes: $0.prefix { $0 != 0 }) }
  }

  /// Whether the device only stands in for a DRM card, and so must not be driven along with it.
  var isEmulated: Bool { driver.cut(at: "drm") != nil || driver.cut(at: "DRM") != nil }

  var name: String { Path.name(of: path) }
  var size: Size { pixels.size }
  var outputs: [any Output] { [self] }
  var refresh: Refresh { Refresh() }
  var readiness: Readiness { isSuspended ? .away : .ready }

  func nextBuffer() -> (pixels: PixelBuffer, age: Int)? { (pixels, wantsFrame ? 0 : 1) }

  func present(_ damage: Damage, at now: Seconds) {
    if wantsFrame {
      file.control(FBIOBLANK, value: Int32(FB_BLANK_UNBLANK))
      // A driver that uploads written pages would otherwise wait a while before it does so.
      fsync(file.descriptor)
    }
    wantsFrame = false
  }

  func rescan() {
    var variable = fb_var_screeninfo()
    let isThere = file.control(FBIOGET_VSCREENINFO, &variable)
    if !isThere || variable.visibleSize != size { isGone = true }
  }

  func setSuspended(_ isSuspended: Bool) {
    self.isSuspended = isSuspended
    wantsFrame = true
  }

  func handOver() {
    fsync(file.descriptor)
    isGone = true
  }

  func prepare(_ turn: inout Turn) {}
  func handle(_ turn: Turn) {}
}

extension fb_var_screeninfo {
  fileprivate var visibleSize: Size { Size(Int(clamping: xres), Int(clamping: yres)) }

  /// The layout of a pixel, or nil if vitrine cannot draw in that layout.
  fileprivate var pixelFormat: PixelFormat? {
    let bytesRoundedUp = Int(clamping: bits_per_pixel &+ 7) / 8
    let format = PixelFormat(
      bytes: bytesRoundedUp, red: red.offset, green: green.offset, blue: blue.offset)
    let highestShift = max(format.red, format.green, format.blue)
    guard (2...4).contains(format.bytes), highestShift < UInt32.bitWidth else { return nil }
    let hasExpectedDepth = format.depth == (red.length, green.length, blue.length)
    return hasExpectedDepth ? format : nil
  }
}
