import CSystem
import Settings
import System

/// The text of `vitrine outputs`. It lists every display, with what a real search has made of it.
package func describeOutputs(choice: OutputChoice, settings: Settings.Display) -> String {
  var discovery = Discovery(choice: choice, settings: settings)
  var backends: [any Backend] = []
  discovery.extend(&backends)
  let usesAny = !backends.isEmpty
  backends = []

  var report = Report(discovery: discovery)
  report.addCompositors()
  report.addCards()
  report.addFramebuffers()
  if case .png(let path, _) = choice { report.lines.append("\(path): \(report.verdict(on: path))") }
  if !usesAny { report.lines.append("vitrine would show nothing, and wait for a display.") }
  return report.lines.map { $0 + "\n" }.joined()
}

private struct Report {
  let discovery: Discovery
  var lines: [String] = []

  /// The search's verdict in words. A connector that has none of its own shares that of its card.
  func verdict(on device: String, connector: String? = nil) -> String {
    let target = Path.resolved(device) ?? device
    let verdicts = discovery.verdicts.filter { (Path.resolved($0.device) ?? $0.device) == target }
    guard let verdict = verdicts.first(where: { $0.connector == connector || $0.connector == nil })
    else { return "not used: \(reasonForNotLooking)" }
    guard case .used(let way) = verdict.outcome else {
      return "not used: \(verdict.objection ?? "")"
    }
    let doubt = verdict.isUntested ? " (the legacy calls cannot be tested beforehand)" : ""
    return "would use \(way)\(doubt)" + (verdict.setback.map { ", because \($0)" } ?? "")
  }

  private var reasonForNotLooking: String {
    discovery.choice == .auto ? "there is a Wayland compositor" : "--output names another"
  }

  mutating func addCompositors() {
    var socket: String?
    if case .wayland(let named) = discovery.choice { socket = named }
    let paths = WaylandConnection.socketPaths(named: socket)
    if paths.isEmpty { lines.append("Wayland: no compositor was found") }
    for path in paths { lines.append("Wayland \(path): \(verdict(on: path))") }
  }

  mutating func addCards() {
    var paths = CardDevice.allPaths
    if paths.isEmpty { lines.append("DRM: there is no card in /dev/dri; is the driver loaded?") }
    if case .drm(let named?) = discovery.choice, !Path.exists(named) { paths.append(named) }
    for path in paths {
      do {
        add(try CardDevice(path: path, allowsAtomic: discovery.settings.usesAtomic))
      } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
  }

  private mutating func add(_ device: CardDevice) {
    let topology = Topology(of: device.file, probing: false)
    let interface = device.isAtomic ? "atomic" : "legacy"
    lines.append("\(device.path): \(device.driver ?? "unknown driver"), \(interface)")
    for connector in topology.connectors {
      let objection = topology.objection(to: connector, settings: discovery.settings)
      let text = objection.map { "not used: \($0)" }
      lines.append(
        "  \(connector.name): \(text ?? verdict(on: device.path, connector: connector.name))")
      guard !connector.modes.isEmpty else { continue }
      let modes = connector.modes.map { $0.text + ($0.isPreferred ? " (preferred)" : "") }
      lines.append("    modes: " + modes.joined(separator: ", "))
      let formats = topology.routes(to: connector).first?.formats ?? []
      lines.append("    formats: " + formats.map { $0.name }.joined(separator: ", "))
    }
  }

  mutating func addFramebuffers() {
    var paths = FramebufferIdentity.allPaths
    if paths.isEmpty { lines.append("fbdev: there is no /dev/fb0") }
    if case .fbdev(let named?) = discovery.choice, !paths.contains(named) { paths.append(named) }
    for path in paths {
      do throws(Failure) {
        let driver = try FramebufferIdentity(path: path).driver
        let layout = FramebufferLayout(of: try attempt("open \(path)", File.open(path, O_RDONLY)))
        lines.append("\(path): \(driver), \(layout?.text ?? "gone"): \(verdict(on: path))")
      } catch {
        lines.append("\(path): not used: \(error.message)")
      }
    }
  }
}
