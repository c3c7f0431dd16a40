import CSystem
import Graphics
import Settings
import System

/// A Linux framebuffer device. It has one buffer, and does not tell when a frame is on screen.
///
/// When its layout changes, it counts as gone, and the search that follows opens it anew.
final class Framebuffer: Output, Backend {
  /// The screen that the device shows on.
  struct Screen {
    let name: String
    let rotation: Rotation
    /// The path of the card that has refused every better way, if the device stands in for one.
    var card: String?
  }

  let kind = BackendKind.framebuffer
  private let screen: Screen
  private let layout: FramebufferLayout
  private let identity: FramebufferIdentity
  private let file: File
  private let pixels: PixelBuffer
  private var oneBitScreen: OneBitScreen?
  /// This tells when another program, such as fbset, has closed the device.
  private var closings = FileEvents()
  /// Some drivers show a frame only when they are told to pan, and others cannot pan at all.
  private var needsPanning: Bool
  private var isSuspended = false
  private(set) var isGone = false
  private(set) var wantsSearch = false
  private(set) var wantsFrame = true

  init(_ identity: FramebufferIdentity, as screen: Screen, settings: Settings.Display)
    throws(Failure)
  {
    let path = identity.path
    let file = try attempt("open \(path)", File.open(path, O_RDWR))
    guard let layout = FramebufferLayout(of: file) else {
      throw Failure("\(path) is not a framebuffer")
    }
    guard let encoding = layout.encoding else {
      throw Failure(
        "\(path) has \(layout.bitsPerPixel) bits a pixel in a layout that vitrine cannot draw; "
          + "try 'fbset -fb \(path) -depth 16'")
    }
    let memory = try attempt("map \(path)", Mapping.shared(file, count: layout.byteCount))
    func visiblePixels(in format: PixelFormat) -> PixelBuffer? {
      PixelBuffer(
        memory, offset: layout.offset, stride: layout.stride, size: layout.size, format: format)
    }
    let pixels: PixelBuffer?
    switch encoding {
    case .direct(var format):
      let isSixBit = settings.screen(named: screen.name).format == .rgb666 && format.bytes > 2
      if isSixBit { format.tones = .sixBit }
      pixels = visiblePixels(in: format)
    case .palette(let tones):
      pixels = visiblePixels(in: PixelFormat(oneByte: tones))
    case .oneBit(let isSetBitWhite):
      let oneBitScreen = OneBitScreen(memory, layout: layout, isSetBitWhite: isSetBitWhite)
      self.oneBitScreen = oneBitScreen
      pixels = oneBitScreen?.drawn
    }
    guard let pixels else { throw Failure("\(path) has less memory than its size needs") }

    self.identity = identity
    self.screen = screen
    self.file = file
    self.layout = layout
    self.pixels = pixels
    // In an emulated device, a pan is a whole commit, which waits for the vertical blank.
    needsPanning = !identity.isEmulated
    _ = closings?.watch(path, for: UInt32(IN_CLOSE_WRITE | IN_CLOSE_NOWRITE))
  }

  var path: String { identity.path }
  var standsInFor: String? { screen.card }
  var name: String { screen.name }
  var rotation: Rotation { screen.rotation }
  var isOneBit: Bool { oneBitScreen != nil }
  var size: Size { pixels.size }
  var outputs: [any Output] { [self] }
  var refresh: Refresh { Refresh() }
  var readiness: Readiness { isSuspended || isGone ? .away : .ready }
  var isTrying: Bool { wantsSearch }

  func nextBuffer() -> (pixels: PixelBuffer, age: Int)? {
    // The kernel has no event for a new layout, and the program that set it may stay.
    rescan()
    return isGone ? nil : (pixels, wantsFrame ? 0 : 1)
  }

  func present(_ damage: Damage, at now: Seconds) {
    for index in 0..<damage.count { oneBitScreen?.pack(damage[index]) }
    if wantsFrame { wake() }
    wantsFrame = false
    guard needsPanning else { return }
    var variable = fb_var_screeninfo()
    needsPanning =
      file.control(FBIOGET_VSCREENINFO, &variable) && file.control(FBIOPAN_DISPLAY, &variable)
  }

  /// Makes the device show its memory.
  private func wake() {
    if identity.isEmulated { Framebuffer.bringToFront(file) }
    file.control(FBIOBLANK, value: Int32(FB_BLANK_UNBLANK))
    if case .palette(let tones) = layout.encoding { fillPalette(with: tones) }
    // A driver that uploads written pages would otherwise wait a while before it does so.
    fsync(file.descriptor)
  }

  /// Has a DRM card show its emulated device, unless a program is master of the card.
  static func bringToFront(_ file: File) {
    var variable = fb_var_screeninfo()
    guard file.control(FBIOGET_VSCREENINFO, &variable) else { return }
    variable.activate = UInt32(FB_ACTIVATE_NOW | FB_ACTIVATE_FORCE)
    file.control(FBIOPUT_VSCREENINFO, &variable)
  }

  private func fillPalette(with tones: PixelFormat.Tones) {
    let greyLevels = 0...Int(UInt8.max)
    // The reds come first, then the greens and then the blues, each with 16 bits.
    var intensities: [UInt16]
    if case .cube(let cube) = tones {
      intensities = [cube.red, cube.green, cube.blue].flatMap { axis in
        (0..<cube.colorCount).map { axis.intensity(of: $0) }
      }
    } else {
      let ramp = greyLevels.map { UInt16($0 * Int(UInt16.max) / greyLevels.upperBound) }
      intensities = ramp + ramp + ramp
    }
    let count = intensities.count / 3
    intensities.withUnsafeMutableBufferPointer { buffer in
      guard let red = buffer.baseAddress else { return }
      var palette = fb_cmap(
        start: 0, len: UInt32(count), red: red, green: red + count, blue: red + 2 * count,
        transp: nil)
      file.control(FBIOPUTCMAP, &palette)
    }
  }

  func rescan() {
    // While another terminal has the display, its layout is none of our business.
    guard !isSuspended, FramebufferLayout(of: file) != layout else { return }
    isGone = true
    wantsSearch = true
  }

  func setSuspended(_ isSuspended: Bool) {
    self.isSuspended = isSuspended
    wantsFrame = true
  }

  func handOver() {
    fsync(file.descriptor)
    isGone = true
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(closings?.file)
    if wantsSearch { turn.wake(at: 0) }
  }

  func handle(_ turn: Turn) {
    guard turn.isReady(closings?.file) else { return }
    _ = closings?.read()
    rescan()
  }
}
