import CSystem
import System

/// An event, queued so that no handler runs inside libwayland.
struct WaylandEvent {
  let sender: OpaquePointer?
  let name: String
  /// The first arguments. Each is a whole word, of which a number fills only the low 32 bits.
  fileprivate var words = InlineArray<4, Int>(repeating: 0)
  /// The interface in a registry's `global`.
  fileprivate(set) var text = ""

  subscript(index: Int) -> Int { Int(Int32(truncatingIfNeeded: words[index])) }
  func isAbout(_ proxy: Proxy?) -> Bool {
    proxy != nil && OpaquePointer(bitPattern: words[0]) == proxy?.raw
  }
  func isFrom(_ proxy: Proxy?) -> Bool { proxy != nil && sender == proxy?.raw }
}

/// A socket to a compositor. It never waits for it.
final class WaylandConnection {
  let library: WaylandLibrary
  let display: OpaquePointer
  let file: File
  private var events: [WaylandEvent] = []
  private(set) var isBroken = false

  /// Where a compositor may be listening.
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
    let library = try WaylandLibrary()
    // libwayland closes the descriptor that it is given.
    let descriptor = shim_fcntl(socket.descriptor, F_DUPFD_CLOEXEC, 0)
    guard let display = library.connect(descriptor) else { throw Failure("cannot talk to \(path)") }
    self.library = library
    self.display = display
    file = File(borrowing: descriptor)
  }

  deinit {
    _ = library.flush(display)
    library.disconnect(display)
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if library.flush(display) < 0 && Errno.last.code == EAGAIN { turn.watch(file, for: .writing) }
  }

  func flush() { _ = library.flush(display) }

  func receive(_ handle: (WaylandEvent) -> Void) {
    if library.prepareRead(display) == 0 && library.readEvents(display) < 0 { isBroken = true }
    if library.dispatchPending(display) < 0 { isBroken = true }
    for event in events { handle(event) }
    events.removeAll(keepingCapacity: true)
  }

  func queue(
    _ name: String, from sender: OpaquePointer?, signature: UnsafePointer<CChar>,
    arguments: UnsafePointer<Int>
  ) {
    var event = WaylandEvent(sender: sender, name: name)
    for index in 0..<min(4, strlen(signature)) { event.words[Int(index)] = arguments[Int(index)] }
    if name == "global", let text = UnsafePointer<CChar>(bitPattern: event.words[1]) {
      event.text = String(cString: text)
    }
    events.append(event)
  }
}
