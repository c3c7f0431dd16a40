import CWayland
import Graphics
import Model
import Settings
import System

/// A Wayland compositor, and a window over each of its monitors.
final class Compositor: Backend {
  /// How long start-up waits for a first window, so that the caller knows whether there is one.
  private static let patience: Seconds = 0.5

  let kind = BackendKind.compositor
  let path: String
  private let rotation: Rotation
  private let connection: WaylandConnection
  private let registry: Proxy
  /// The compositor answers this once it has announced all its globals. It is nil after that.
  private var endOfGlobals: Proxy?
  private var globals = Globals()
  private var monitors: [Monitor] = []
  private var seats: [Seat] = []
  private var windows: [Window] = []
  private(set) var revision = 0
  private var isClosed = false
  private var inputHandler: ((UserInput) -> Void)?

  init(path: String, settings: Settings.Display) throws(Failure) {
    self.path = path
    rotation = settings.all.fixedRotation ?? .none
    connection = try WaylandConnection(path: path)
    let display = connection.display
    registry = Proxy(wl_display_get_registry(display), on: connection, listener: .registry)
    endOfGlobals = registry.adopt(wl_display_sync(display), listener: .callback)

    var turn = Turn()
    let limit = turn.now + Compositor.patience
    while outputs.isEmpty && !isGone && turn.now < limit { turn.run([self], limit: limit) }
    if isGone { throw Failure("\(path) hung up, or offers neither xdg-shell nor layer-shell") }
  }

  var isGone: Bool { isClosed || connection.isBroken }
  var outputs: [any Output] { windows.compactMap { $0.output } }

  /// A window cannot outlive its connection, so there is no picture to leave standing.
  func handOver() { isClosed = true }

  func listen(_ handler: ((UserInput) -> Void)?) {
    inputHandler = handler
    for seat in seats { seat.forgetPresses() }
    guard let handler else { return }
    for seat in seats { seat.takeDevices() }
    handler(.means(seats.contains { $0.needsKeysOnScreen } ? .touch : .keyboard))
    handler(.capsLock(seats.contains { $0.keyboard?.isCapsLockOn == true }))
  }

  func prepare(_ turn: inout Turn) {
    for seat in seats { turn.wake(at: seat.keyboard?.nextRepeat ?? .infinity) }
    connection.prepare(&turn)
    for window in windows { turn.wake(at: window.output?.deadline ?? .infinity) }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(connection.file) { connection.receive { receive($0) } }
    for window in windows { window.output?.handleDeadline(turn.now) }
    guard let inputHandler else { return }
    for seat in seats { seat.keyboard?.repeatKey(at: turn.now, take: inputHandler) }
  }

  /// Offers the event to every object. Each ignores the events of the others.
  private func receive(_ event: WaylandEvent) {
    switch registry.decode(event) {
    case .global(let name, let interface, let version):
      accept(GlobalOffer(registry: registry, name: name, interface: interface, version: version))
    case .globalRemoved(let name): removeGlobal(name)
    default: break
    }
    if case .done = endOfGlobals?.decode(event) {
      endOfGlobals = nil
      openWindows()
    }
    if let shell = globals.shell, case .ping(let serial) = shell.decode(event) {
      xdg_wm_base_pong(shell.raw, serial)
    }
    for index in monitors.indices { monitors[index].receive(event) }
    for seat in seats {
      // The targets that the session knows are those of the first screen.
      seat.receive(
        event,
        locate: {
          windows.first(where: { window in window.output != nil })?.spot(on: $0, x: $1, y: $2)
        }, take: inputHandler)
    }
    for window in windows {
      let hasReplacedOutput = window.receive(event, monitors: monitors)
      if hasReplacedOutput { revision += 1 }
    }
  }

  private func accept(_ offer: GlobalOffer) {
    if let output = offer.bind(shim_wl_output, upTo: 2, listener: .output) {
      monitors.append(Monitor(name: offer.name, output: output))
      if endOfGlobals == nil { openWindows() }
    } else if let seat = offer.bind(shim_wl_seat, upTo: 4, listener: .seat) {
      seats.append(Seat(name: offer.name, seat: seat))
    } else {
      globals.accept(offer)
    }
  }

  private func removeGlobal(_ name: UInt32) {
    windows.removeAll { $0.monitorName == name }
    monitors.removeAll { $0.name == name }
    seats.removeAll { $0.name == name }
    revision += 1
  }

  /// Opens a window on each monitor that has none.
  private func openWindows() {
    for monitor in monitors where !windows.contains(where: { $0.monitorName == monitor.name }) {
      let window = Window(on: monitor, rotation: rotation, globals: globals)
      guard let window else {
        isClosed = true
        return
      }
      windows.append(window)
    }
  }
}
