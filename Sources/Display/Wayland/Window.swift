import CWayland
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

  private let rotation: Rotation
  private let compositor: Proxy
  private let memory: Proxy
  private let surface: Proxy
  private var role: WindowRole?
  private var viewport: Proxy?
  private var fractionalScale: Proxy?
  private var idleInhibitor: Proxy?

  /// The logical size that the compositor has asked for. A side of 0 is ours to choose.
  private var configuredSize: Size?
  private var preferredScale: Double?
  /// The monitor that the compositor has really put the window on.
  private var enteredMonitorName: UInt32?
  private var logicalSize: Size?
  private var pixelSize: Size?

  /// Returns nil where the compositor lacks what a window needs.
  init?(on monitor: Monitor, rotation: Rotation, globals: Globals) {
    guard let compositor = globals.compositor, let memory = globals.memory else { return nil }
    self.compositor = compositor
    self.memory = memory
    self.rotation = rotation
    monitorName = monitor.name
    surface = compositor.adopt(
      wl_compositor_create_surface(compositor.raw), destroy: wl_surface_destroy, listener: .surface)
    role = WindowRole(for: surface, on: monitor.output, globals: globals)
    guard role != nil else { return nil }
    if let viewporter = globals.viewporter, let scaleManager = globals.scaleManager {
      viewport = viewporter.adopt(
        wp_viewporter_get_viewport(viewporter.raw, surface.raw), destroy: wp_viewport_destroy)
      fractionalScale = scaleManager.adopt(
        wp_fractional_scale_manager_v1_get_fractional_scale(scaleManager.raw, surface.raw),
        destroy: wp_fractional_scale_v1_destroy, listener: .fractionalScale)
    }
    if let manager = globals.idleManager {
      idleInhibitor = manager.adopt(
        zwp_idle_inhibit_manager_v1_create_inhibitor(manager.raw, surface.raw),
        destroy: zwp_idle_inhibitor_v1_destroy)
    }
    wl_surface_commit(surface.raw)
  }

  deinit {
    // The protocols want each of these destroyed before the surface that it was made for.
    idleInhibitor = nil
    fractionalScale = nil
    viewport = nil
    role = nil
  }

  /// Returns where a point lies in this window, or nil if it is on another surface.
  func spot(on other: OpaquePointer?, x: Double, y: Double) -> Spot? {
    guard other == surface.raw, let logicalSize else { return nil }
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
    if case .enteredMonitor(let entered) = surface.decode(event) {
      enteredMonitorName = monitors.first { $0.output.raw == entered }?.name
      return true
    }
    return monitors.contains { $0.isCompleted(by: event) }
  }

  /// Makes a new output if the size has changed, and returns whether it has.
  ///
  /// For example, a window of 427x241 at a scale of 1.5 gets buffers of 641x362 pixels, and its
  /// viewport tells the compositor to show them at 427x241.
  private func resize(to configured: Size, on monitor: Monitor) -> Bool {
    let canScale = surface.version >= Window.firstVersionWithScale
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

    let bufferScale = preferredScale == nil ? monitor.scale : 1
    if canScale { wl_surface_set_buffer_scale(surface.raw, Int32(bufferScale)) }
    let width = Int32(logical.width)
    let height = Int32(logical.height)
    if let viewport { wp_viewport_set_destination(viewport.raw, width, height) }
    let opaque = wl_compositor_create_region(compositor.raw)
    wl_region_add(opaque, 0, 0, width, height)
    wl_surface_set_opaque_region(surface.raw, opaque)
    wl_region_destroy(opaque)
    output = WaylandOutput(
      surface: surface, memory: memory, size: pixels, scale: scale,
      rotation: rotation)
    return true
  }
}
