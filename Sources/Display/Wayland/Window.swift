import Graphics
import System

/// A surface that covers one monitor: in the overlay layer where there is layer-shell, since
/// that leaves a running kiosk app as it is, and otherwise as a fullscreen toplevel.
final class Window {
  let monitorName: Int
  private(set) var output: WaylandOutput?

  private let connection: WaylandConnection
  private let rotation: Rotation
  private let surface: Proxy
  private let memory: Proxy
  private let compositor: Proxy
  /// It has the `configure` that must be acknowledged.
  private var role: Proxy?
  private var toplevel: Proxy?
  private var viewport: Proxy?
  private var fractionalScale: Proxy?
  private var idleInhibitor: Proxy?

  /// The size that was asked for; 0 leaves it to us.
  private var asked = Size(0, 0)
  private var isConfigured = false
  private var scaleIn120ths: Int?
  private var enteredName: Int?
  private var applied: (logical: Size, pixels: Size)?

  init?(
    on monitor: Compositor.Monitor, rotation: Rotation, connection: WaylandConnection,
    global: (Interface) -> Proxy?
  ) {
    guard let compositor = global(.compositor), let memory = global(.memory) else { return nil }
    self.compositor = compositor
    self.memory = memory
    self.connection = connection
    self.rotation = rotation
    monitorName = monitor.name
    surface = compositor.make(.surface, by: "create_surface")
    if let layers = global(.layerShell) {
      let overlay = 3
      let allEdges = 15
      role = "vitrine".withCString {
        layers.make(
          .layerSurface, by: "get_layer_surface", surface.word, monitor.proxy.word, overlay,
          Int(bitPattern: $0))
      }
      role?.send("set_anchor", allEdges)
      role?.send("set_exclusive_zone", -1)
      // Keys must not reach the app that is covered.
      role?.send("set_keyboard_interactivity", 1)
    } else {
      role = global(.shell)?.make(.shellSurface, by: "get_xdg_surface", surface.word)
      toplevel = role?.make(.toplevel, by: "get_toplevel")
      toplevel?.send("set_app_id", text: "vitrine")
      toplevel?.send("set_title", text: "vitrine")
      toplevel?.send("set_fullscreen", monitor.proxy.word)
    }
    guard role != nil else { return nil }
    if let viewporter = global(.viewporter), let scales = global(.scaleManager) {
      viewport = viewporter.make(.viewport, by: "get_viewport", surface.word)
      fractionalScale = scales.make(.fractionalScale, by: "get_fractional_scale", surface.word)
    }
    idleInhibitor = global(.idleManager)?.make(.idleInhibitor, by: "create_inhibitor", surface.word)
    surface.send("commit")
  }

  deinit {
    // The protocols want each object destroyed before the one that it was made from.
    idleInhibitor = nil
    fractionalScale = nil
    viewport = nil
    toplevel = nil
    role = nil
  }

  /// Returns whether the output was replaced.
  func receive(_ event: WaylandEvent, monitors: [Compositor.Monitor]) -> Bool {
    output?.receive(event)
    if event.isFrom(toplevel) && event.name == "configure" {
      // It counts only with the `configure` that follows.
      asked = Size(event[0], event[1])
      return false
    } else if event.isFrom(role) && event.name == "closed" {
      output = nil
      isConfigured = false
      return true
    } else if event.isFrom(role) {
      if toplevel == nil { asked = Size(event[1], event[2]) }
      role?.send("ack_configure", event[0])
      isConfigured = true
      output?.wantsFrame = true
    } else if event.isFrom(fractionalScale) {
      scaleIn120ths = event[0].clamped(to: 12...1920)
    } else if event.isFrom(surface) && event.name == "enter" {
      enteredName = monitors.first { event.isAbout($0.proxy) }?.name
    } else if !monitors.contains(where: { event.isFrom($0.proxy) }) || event.name != "done" {
      return false
    }
    guard isConfigured,
      let monitor = monitors.first(where: { $0.name == enteredName })
        ?? monitors.first(where: { $0.name == monitorName })
    else { return false }
    return resize(for: monitor)
  }

  private func resize(for monitor: Compositor.Monitor) -> Bool {
    let scale = scaleIn120ths.map { Double($0) / 120 } ?? Double(monitor.scale)
    func side(_ asked: Int, _ whole: Int) -> Int {
      (asked > 0 ? asked : whole / monitor.scale).clamped(to: 1...Int(8192 / max(1, scale)))
    }
    let logical = Size(
      side(asked.width, monitor.size.width), side(asked.height, monitor.size.height))
    let pixels = logical.scaled(by: scale)
    guard applied?.logical != logical || applied?.pixels != pixels else { return false }
    applied = (logical, pixels)
    surface.send("set_buffer_scale", scaleIn120ths == nil ? monitor.scale : 1)
    viewport?.send("set_destination", logical.width, logical.height)
    let opaque = compositor.make(.region, by: "create_region")
    opaque.send("add", 0, 0, logical.width, logical.height)
    surface.send("set_opaque_region", opaque.word)
    output = WaylandOutput(
      surface: surface, memory: memory, connection: connection, size: pixels, rotation: rotation)
    return true
  }
}
