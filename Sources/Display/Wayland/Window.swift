import Graphics
import Model
import System

/// A surface that covers one monitor, and follows that monitor's size and scale.
final class Window {
  /// The fractional-scale protocol gives a scale in 120ths.
  private static let scaleDenominator: Double = 120
  /// Scales from 0.1 to 16 are followed.
  private static let scaleNumerators: ClosedRange<UInt32> = 12...1920
  private static let mostPixelsOnASide: Double = 8192
  private static let firstVersionWithScale: UInt32 = 3

  let monitorName: UInt32
  /// Nil until the compositor has configured the window, and after it has closed it.
  private(set) var output: WaylandOutput?

  private let connection: WaylandConnection
  private let rotation: Rotation
  private let compositor: WlCompositor
  private let memory: WlShm
  private let surface: WlSurface
  private var role: WindowRole?
  private var viewport: WpViewport?
  private var fractionalScale: WpFractionalScaleV1?
  private var idleInhibitor: ZwpIdleInhibitorV1?

  /// The logical size that the compositor has asked for. A side of 0 is ours to choose.
  private var configuredSize: Size?
  private var preferredScale: Double?
  /// The monitor that the compositor has really put the window on.
  private var enteredMonitorName: UInt32?
  private var logicalSize: Size?
  private var pixelSize: Size?

  /// Returns nil where the compositor lacks what a window needs.
  init?(on monitor: Monitor, rotation: Rotation, connection: WaylandConnection, globals: Globals) {
    guard let compositor = globals.compositor, let memory = globals.memory else { return nil }
    self.compositor = compositor
    self.memory = memory
    self.connection = connection
    self.rotation = rotation
    monitorName = monitor.name
    surface = compositor.createSurface()
    role = WindowRole(for: surface, on: monitor.output, globals: globals)
    guard role != nil else { return nil }
    if let viewporter = globals.viewporter, let scaleManager = globals.scaleManager {
      viewport = viewporter.getViewport(surface: surface)
      fractionalScale = scaleManager.getFractionalScale(surface: surface)
    }
    idleInhibitor = globals.idleManager?.createInhibitor(surface: surface)
    surface.commit()
  }

  deinit {
    // The protocols want each of these destroyed before the surface that it was made for.
    idleInhibitor = nil
    fractionalScale = nil
    viewport = nil
    role = nil
  }

  /// Returns where a point lies in this window, or nil if it is on another surface.
  func spot(on other: WaylandObjectID, x: Double, y: Double) -> Spot? {
    guard other == surface.proxy.id, let logicalSize else { return nil }
    return Spot(x / Double(logicalSize.width), y / Double(logicalSize.height))
  }

  /// Returns whether `output` was replaced.
  func receive(_ event: WaylandEvent, monitors: [Monitor]) -> Bool {
    output?.receive(event)
    switch role?.receive(event) {
    case .closed:
      output = nil
      configuredSize = nil
      // Layer-shell asks for a closed layer to be destroyed.
      role = nil
      return true
    case .configured(let size):
      configuredSize = size
      output?.wantsFrame = true
    case nil:
      guard noteChangeOfScale(event, monitors: monitors) else { return false }
    }
    let entered = monitors.first { $0.name == enteredMonitorName }
    guard let configuredSize,
      let monitor = entered ?? monitors.first(where: { $0.name == monitorName })
    else { return false }
    return resize(to: configuredSize, on: monitor)
  }

  /// Returns whether the event may change the size of the buffers.
  private func noteChangeOfScale(_ event: WaylandEvent, monitors: [Monitor]) -> Bool {
    if case .preferredScale(let numerator) = fractionalScale?.decode(event) {
      preferredScale =
        Double(numerator.clamped(to: Window.scaleNumerators)) / Window.scaleDenominator
      return true
    }
    if case .enter(let entered) = surface.decode(event) {
      enteredMonitorName = monitors.first { $0.output.proxy.id == entered }?.name
      return true
    }
    return monitors.contains { $0.isCompleted(by: event) }
  }

  /// Makes a new output if the size has changed, and returns whether it has.
  ///
  /// For example, a window of 427x241 at a scale of 1.5 gets buffers of 641x362 pixels, and its
  /// viewport tells the compositor to show them at 427x241.
  private func resize(to configured: Size, on monitor: Monitor) -> Bool {
    let canScale = surface.proxy.version >= Window.firstVersionWithScale
    let scale = preferredScale ?? Double(canScale ? monitor.scale : 1)
    let longestSide = Int(Window.mostPixelsOnASide / max(1, scale))
    func side(_ asked: Int, orAll pixels: Int) -> Int {
      let wanted = asked > 0 ? asked : pixels / monitor.scale
      return wanted.clamped(to: 1...longestSide)
    }
    let logical = Size(
      side(configured.width, orAll: monitor.size.width),
      side(configured.height, orAll: monitor.size.height))
    let pixels = logical.scaled(by: scale)
    guard logical != logicalSize || pixels != pixelSize else { return false }
    logicalSize = logical
    pixelSize = pixels

    if canScale { surface.setBufferScale(scale: preferredScale == nil ? monitor.scale : 1) }
    viewport?.setDestination(width: logical.width, height: logical.height)
    let opaque = compositor.createRegion()
    opaque.add(x: 0, y: 0, width: logical.width, height: logical.height)
    surface.setOpaqueRegion(region: opaque)
    output = WaylandOutput(
      surface: surface, memory: memory, connection: connection, size: pixels, scale: scale,
      rotation: rotation)
    return true
  }
}
