import Graphics
import Settings
import System

/// The text of `vitrine outputs`, which lists every display and tells whether it would be used, or
/// why not.
package func describeOutputs(choice: OutputChoice, settings: Settings.Display) -> String {
  var report = Report(choice: choice, settings: settings)
  report.addCompositor()
  report.addCards()
  report.addFramebuffers()
  report.addFile()
  if !report.usesAny { report.lines.append("vitrine would show nothing, and wait for a display.") }
  return report.lines.map { $0 + "\n" }.joined()
}

/// Collects the report's lines. Displays must be added in the order that `auto` prefers.
private struct Report {
  let choice: OutputChoice
  let settings: Settings.Display
  var lines: [String] = []
  var usesAny = false
  /// The reason why displays of a lower rank are passed over, or nil if they are not.
  private var betterChoice: String?
  private var hasCard = false

  init(choice: OutputChoice, settings: Settings.Display) {
    self.choice = choice
    self.settings = settings
  }

  /// Says whether one display would be used, and sets `usesAny` if so. `isChosen` tells whether
  /// `--output` names the display.
  private mutating func verdict(objection: String?, isChosen: Bool, use: String) -> String {
    let notNamed = isChosen ? nil : "--output names another"
    let passedOver = choice == .auto ? betterChoice : notNamed
    if let reason = objection ?? passedOver { return "not used: \(reason)" }
    usesAny = true
    return "would use \(use)"
  }

  mutating func addCompositor() {
    var socket: String?
    if case .wayland(let named) = choice { socket = named }
    let paths = WaylandConnection.socketPaths(named: socket)
    if paths.isEmpty { lines.append("Wayland: no compositor was found") }
    for path in paths {
      var objection: String?
      do {
        _ = try WaylandConnection(path: path)
      } catch {
        objection = error.message
      }
      let text = verdict(objection: objection, isChosen: choice == .wayland(socket), use: "it")
      lines.append("Wayland \(path): \(text)")
      if usesAny { betterChoice = "there is a Wayland compositor" }
    }
  }

  mutating func addCards() {
    if CardDevice.allPaths.isEmpty {
      lines.append("DRM: there is no card in /dev/dri; is the driver loaded?")
    }
    for path in CardDevice.allPaths {
      do {
        add(try CardDevice(path: path, allowsAtomic: settings.usesAtomic))
      } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
    if usesAny { betterChoice = betterChoice ?? "a DRM card has a screen" }
  }

  private mutating func add(_ device: CardDevice) {
    hasCard = true
    let busy = device.becomeMaster() ? nil : device.busyMessage
    let topology = Topology(of: device.file, probing: true)
    let driver = device.driver ?? "unknown driver"
    let interface = device.isAtomic ? "atomic" : "legacy"
    lines.append("\(device.path): \(driver), \(interface)")
    var routes: [Route] = []
    for connector in topology.connectors {
      let route = topology.route(for: connector, avoiding: routes)
      let plan = route.flatMap { device.plan($0, settings: settings, keepsActiveMode: true) }
      let objection =
        topology.objection(to: connector, settings: settings) ?? busy
        ?? (plan == nil ? "no CRTC is left for it" : nil)
      if let route, objection == nil { routes.append(route) }
      let use = plan.map { plan in
        let format = plan.setup.formats.first?.name ?? "no format"
        return "\(plan.mode.text), \(format), rotated \(plan.setup.rotation.rawValue)"
      }
      let text = verdict(
        objection: objection, isChosen: choice == .drm(nil) || choice == .drm(device.path),
        use: use ?? "")
      lines.append("  \(connector.name): \(text)")
      guard !connector.modes.isEmpty else { continue }
      let modes = connector.modes.map { $0.text + ($0.isPreferred ? " (preferred)" : "") }
      lines.append("    modes: " + modes.joined(separator: ", "))
      let formats = ScanoutFormat.all.filter { route?.plane.formats.contains($0.code) == true }
      lines.append("    formats: " + formats.map { $0.name }.joined(separator: ", "))
    }
  }

  mutating func addFile() {
    guard case .png(let path, let size) = choice else { return }
    var objection: String?
    do {
      _ = try PNGOutput(path: path, size: size, rotation: .none)
    } catch {
      objection = error.message
    }
    lines.append("\(path): " + verdict(objection: objection, isChosen: true, use: "it, as a PNG"))
  }

  mutating func addFramebuffers() {
    if Framebuffer.allPaths.isEmpty { lines.append("fbdev: there is no /dev/fb0") }
    for path in Framebuffer.allPaths {
      do {
        let device = try Framebuffer(path: path, settings: settings)
        let duplicatesCard = choice == .auto && hasCard && device.isEmulated
        let text = verdict(
          objection: duplicatesCard ? "it stands in for a DRM card" : nil,
          isChosen: choice == .fbdev(nil) || choice == .fbdev(path), use: "it")
        let bits = device.pixels.format.bytes * 8
        lines.append("\(path): \(device.driver), \(device.size.text), \(bits) bits: \(text)")
      } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
  }
}
