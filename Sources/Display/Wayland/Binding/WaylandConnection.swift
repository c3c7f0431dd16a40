import CSystem
import CWayland
import System

/// A socket to a compositor. No call here ever waits for the compositor.
final class WaylandConnection {
  let display: OpaquePointer
  let file: File
  private var events: [WaylandEvent] = []
  private(set) var isBroken = false

  /// The paths at which a compositor may be listening. `name` is the socket that the user named.
  static func socketPaths(named name: String?) -> [String] {
    let folder = environment("XDG_RUNTIME_DIR")
    if let name = name ?? environment("WAYLAND_DISPLAY") {
      return name.starts(withText: "/") ? [name] : folder.map { ["\($0)/\(name)"] } ?? []
    }
    guard let folder else { return [] }
    return Path.names(in: folder).filter { $0.removing(prefix: "wayland-")?.number != nil }.map {
      "\(folder)/\($0)"
    }
  }

  init(path: String) throws(Failure) {
    let socket = try attempt("reach a compositor at \(path)", Socket.connect(to: path, .stream))
    // libwayland closes the descriptor that it is given.
    let descriptor = shim_fcntl(socket.descriptor, F_DUPFD_CLOEXEC, 0)
    guard let display = wl_display_connect_to_fd(descriptor) else {
      throw Failure("cannot talk to \(path)")
    }
    self.display = display
    file = File(borrowing: descriptor)
  }

  deinit {
    _ = wl_display_flush(display)
    wl_display_disconnect(display)
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if wl_display_flush(display) < 0 && Errno.last.code == EAGAIN {
      turn.watch(file, for: .writing)
    }
  }

  func flush() { _ = wl_display_flush(display) }

  /// Reads what the compositor has sent, and calls `handle` with each event.
  func receive(_ handle: (WaylandEvent) -> Void) {
    if wl_display_prepare_read(display) == 0 && wl_display_read_events(display) < 0 {
      isBroken = true
    }
    if wl_display_dispatch_pending(display) < 0 { isBroken = true }
    for event in events { handle(event) }
    events.removeAll(keepingCapacity: true)
  }

  /// Keeps an event for `receive`, so that no handler runs inside libwayland.
  func queue(_ event: WaylandEvent) { events.append(event) }
}
