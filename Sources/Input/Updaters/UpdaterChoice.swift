import System

/// What `--source` says.
package enum UpdaterChoice {
  case swupdate(socket: String?)
  case rauc
  case systemd

  package init?(_ text: String) {
    switch text {
    case "swupdate": self = .swupdate(socket: nil)
    case "rauc": self = .rauc
    case "systemd": self = .systemd
    default:
      guard let socket = text.removing(prefix: "swupdate:"), !socket.isEmpty else { return nil }
      self = .swupdate(socket: Path.absolute(socket))
    }
  }

  /// Throws where it needs a library that is not there.
  package func checkAvailable() throws(Failure) {
    if case .swupdate = self { return }
    do { _ = try BusLibrary() } catch {
      throw Failure("--source rauc and --source systemd need libsystemd: \(error.message)")
    }
  }

  package func open(emit: @escaping Emit) throws(Failure) -> any Watcher {
    switch self {
    case .swupdate(let socket): return SWUpdateSource(socket: socket, emit: emit)
    case .rauc: return RAUCSource(library: try BusLibrary(), emit: emit)
    case .systemd: return BootProgressSource(library: try BusLibrary(), emit: emit)
    }
  }
}
