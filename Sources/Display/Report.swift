import Graphics
import Settings
import System

/// The text of `vitrine outputs`: all that there is, what would be used, and why not the rest.
package func describeOutputs(choice: OutputChoice, settings: Settings.Display) -> String {
  var report = Report(choice: choice, settings: settings)
  report.addCompositor()
  report.addCards()
  report.addFramebuffers()
  report.addFile()
  if !report.usesAny { report.lines.append("vitrine would show nothing, and wait for a display.") }
  return report.lines.map { $0 + "\n" }.joined()
}

private struct Report {
  let choice: OutputChoice
  let settings: Settings.Display
  var lines: [String] = []
  var usesAny = false
  /// Why a kind of display that ranks lower is passed over.
  private var betterChoice: String?
  private var hasCard = false

  init(choice: OutputChoice, settings: Settings.Display) {
    self.choice = choice
    self.settings = settings
  }

  private mutating func verdict(objection: String?, isChosen: Bool, use: String) -> String {
    let passedOver = choice == .auto ? betterChoice : isChosen ? nil : "--output names another"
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
      do { _ = try WaylandConnection(path: path) } catch { objection = error.message }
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
      do { add(try CardDevice(path: path, allowsAtomic: settings.usesAtomic)) } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
    if usesAny { betterChoice = betterChoice ?? "a DRM card has a screen" }
  }

  private mutating func add(_ device: CardDevice) {
    hasCard = true
    let busy = device.becomeMaster() ? nil : device.busyMessage
    let topology = Topology(of: device.file, probing: true)
    lines.append(
      "\(device.path): \(device.driver ?? "unknown driver"), \(device.isAtomic ? "atomic" : "legacy")"
    )
    var routes: [Route] = []
    for connector in topology.connectors {
      let route = topology.route(for: connector, avoiding: routes)
      let plan = route.flatMap { device.plan($0, settings: settings, keepsActiveMode: true) }
      let objection =
        topology.objection(to: connector, settings: settings) ?? busy
        ?? (plan == nil ? "no CRTC is left for it" : nil)
      if let route, objection == nil { routes.append(route) }
      let use = plan.map {
        "\($0.mode.text), \($0.setup.formats.first?.name ?? "no format"), rotated \($0.setup.rotation.rawValue)"
      }
      let text = verdict(
        objection: objection, isChosen: choice == .drm(nil) || choice == .drm(device.path),
        use: use ?? "")
      lines.append("  \(connector.name): \(text)")
      guard !connector.modes.isEmpty else { continue }
      lines.append(
        "    modes: "
          + connector.modes.map { $0.text + ($0.isPreferred ? " (preferred)" : "") }.joined(
            separator: ", "))
      let formats = ScanoutFormat.all.filter { route?.plane.formats.contains($0.code) == true }
      lines.append("    formats: " + formats.map { $0.name }.joined(separator: ", "))
    }
  }

  mutating func addFile() {
    guard case .png(let path, let size) = choice else { return }
    var objection: String?
    do { _ = try PNGOutput(path: path, size: size, rotation: .none) } catch {
      objection = error.message
    }
    lines.append("\(path): " + verdict(objection: objection, isChosen: true, use: "it, as a PNG"))
  }

  mutating func addFramebuffers() {
    if Framebuffer.allPaths.isEmpty { lines.append("fbdev: there is no /dev/fb0") }
    for path in Framebuffer.allPaths {
      do {
        let device = try Framebuffer(path: path, settings: settings)
        let isDouble = choice == .auto && hasCard && device.isEmulated
        let text = verdict(
          objection: isDouble ? "it stands in for a DRM card" : nil,
          isChosen: choice == .fbdev(nil) || choice == .fbdev(path), use: "it")
        lines.append(
          "\(path): \(device.driver), \(device.size.text), \(device.pixels.format.bytes * 8) bits: \(text)"
        )
      } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
  }
}
