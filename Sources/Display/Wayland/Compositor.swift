import Graphics
import Settings
import System

/// A Wayland compositor, and a window over each of its monitors.
final class Compositor: Backend {
  struct Monitor {
    let name: Int
    let proxy: Proxy
    var scale = 1
    var size = Size(1280, 800)
  }

  /// How long start-up waits for a first window, so that the caller knows whether there is one.
  private static let patience: Seconds = 0.5

  let kind = BackendKind.compositor
  let path: String
  private let rotation: Rotation
  private let connection: WaylandConnection
  private let registry: Proxy
  /// Until it is answered, the list of globals is incomplete.
  private var listing: Proxy?
  private var globals: [(interface: String, proxy: Proxy)] = []
  private var monitors: [Monitor] = []
  private var seats: [(name: Int, seat: Proxy, pointer: Proxy?)] = []
  private var windows: [Window] = []
  private(set) var revision = 0
  private var isClosed = false

  init(path: String, settings: Settings.Display) throws(Failure) {
    self.path = path
    rotation = settings.all.fixedRotation ?? .none
    connection = try WaylandConnection(path: path)
    registry = Proxy(.registry, on: connection)
    listing = Proxy(.callback, on: connection)
    var turn = Turn()
    let limit = turn.now + Compositor.patience
    while outputs.isEmpty && !isGone && turn.now < limit { turn.run([self], limit: limit) }
    if isGone { throw Failure("\(path) hung up, or offers neither xdg-shell nor layer-shell") }
  }

  var isGone: Bool { isClosed || connection.isBroken }
  var outputs: [any Output] { windows.compactMap { $0.output } }

  func handOver() { isClosed = true }

  func prepare(_ turn: inout Turn) {
    connection.prepare(&turn)
    for window in windows { turn.wake(at: window.output?.deadline ?? .infinity) }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(connection.file) { connection.receive { receive($0) } }
    for window in windows { window.output?.checkTime(turn.now) }
  }

  private func global(_ interface: Interface) -> Proxy? {
    globals.first { $0.interface == interface.name }?.proxy
  }

  private func receive(_ event: WaylandEvent) {
    if event.isFrom(registry) {
      if event.name == "global" { add(event) } else { remove(event[0]) }
    } else if event.isFrom(listing) {
      listing = nil
      openWindows()
    } else if event.name == "ping" {
      global(.shell)?.send("pong", event[0])
    } else if let index = monitors.firstIndex(where: { event.isFrom($0.proxy) }) {
      if event.name == "scale" { monitors[index].scale = event[0].clamped(to: 1...16) }
      if event.name == "mode" && event[0] & 1 == 1 {
        monitors[index].size = Size(event[1], event[2])
      }
    } else if let index = seats.firstIndex(where: { event.isFrom($0.seat) }) {
      let seat = seats[index]
      seats[index].pointer =
        event[0] & 1 == 0 ? nil : seat.pointer ?? seat.seat.make(.pointer, by: "get_pointer")
    } else if let pointer = seats.first(where: { event.isFrom($0.pointer) })?.pointer {
      if event.name == "enter" { pointer.send("set_cursor", event[0]) }
    }
    for window in windows where window.receive(event, monitors: monitors) { revision += 1 }
  }

  private func add(_ event: WaylandEvent) {
    let wanted: [Interface] = [
      .compositor, .memory, .shell, .layerShell, .viewporter, .scaleManager, .idleManager, .output,
      .seat,
    ]
    guard let interface = wanted.first(where: { $0.name == event.text }) else { return }
    let proxy = registry.bind(interface, name: event[0], offered: event[2])
    if interface.name == Interface.output.name {
      monitors.append(Monitor(name: event[0], proxy: proxy))
      if listing == nil { openWindows() }
    } else if interface.name == Interface.seat.name {
      seats.append((event[0], proxy, nil))
    } else {
      globals.append((interface.name, proxy))
    }
  }

  private func remove(_ name: Int) {
    windows.removeAll { $0.monitorName == name }
    monitors.removeAll { $0.name == name }
    seats.removeAll { $0.name == name }
    revision += 1
  }

  private func openWindows() {
    for monitor in monitors where !windows.contains(where: { $0.monitorName == monitor.name }) {
      guard
        let window = Window(on: monitor, rotation: rotation, connection: connection, global: global)
      else {
        isClosed = true
        return
      }
      windows.append(window)
    }
  }
}
