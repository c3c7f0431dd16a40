import CSystem
import Graphics
import Settings
import System

/// A Linux framebuffer device, for boards with no DRM driver. It has one buffer and no events.
final class Framebuffer: Output, Backend {
  let kind = BackendKind.framebuffer
  let path: String
  let rotation: Rotation
  /// The driver's name for itself.
  let driver: String
  private let file: File
  let pixels: PixelBuffer
  private(set) var isGone = false
  private(set) var wantsFrame = true
  private var isSuspended = false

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
    let own = settings.screen(named: Path.name(of: path))
    guard own.isEnabled != false else { throw Failure("the settings turn \(path) off") }
    guard fixed.type == FB_TYPE_PACKED_PIXELS, var format = Framebuffer.format(of: variable) else {
      throw Failure(
        "\(path) has \(variable.bits_per_pixel) bits a pixel in a layout that vitrine cannot draw")
    }
    format.isSixBit = own.format == .rgb666 && format.bytes > 2
    // The mapping starts at a page, and the pixels need not.
    let lead = Int(fixed.smem_start % UInt(getpagesize()))
    let memory = try attempt(
      "map \(path)", Mapping.shared(file, count: lead + Int(clamping: fixed.smem_len)))
    let stride = Int(clamping: fixed.line_length)
    let offset =
      lead + Int(clamping: variable.yoffset) * stride + Int(clamping: variable.xoffset)
      * format.bytes
    let size = Size(Int(clamping: variable.xres), Int(clamping: variable.yres))
    guard
      let pixels = PixelBuffer(memory, offset: offset, stride: stride, size: size, format: format)
    else {
      throw Failure("\(path) has less memory than its size needs")
    }
    self.path = path
    self.file = file
    self.pixels = pixels
    rotation = own.fixedRotation ?? .none
    driver = withUnsafeBytes(of: fixed.id) { String(bytes: $0.prefix { $0 != 0 }) }
  }

  private static func format(of variable: fb_var_screeninfo) -> PixelFormat? {
    let format = PixelFormat(
      bytes: Int(clamping: variable.bits_per_pixel &+ 7) / 8, red: variable.red.offset,
      green: variable.green.offset, blue: variable.blue.offset)
    let lengths = (variable.red.length, variable.green.length, variable.blue.length)
    guard (2...4).contains(format.bytes), max(format.red, format.green, format.blue) < 32 else {
      return nil
    }
    return format.depth == lengths ? format : nil
  }

  /// It stands in for a DRM card, and must not be driven along with it.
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
      // A driver that uploads written pages would otherwise wait a while.
      fsync(file.descriptor)
    }
    wantsFrame = false
  }

  func rescan() {
    var variable = fb_var_screeninfo()
    let isThere = file.control(FBIOGET_VSCREENINFO, &variable)
    isGone =
      isGone || !isThere || Size(Int(clamping: variable.xres), Int(clamping: variable.yres)) != size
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
