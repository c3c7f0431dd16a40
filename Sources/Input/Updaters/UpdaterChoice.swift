import Model
import System

/// The updater or service that `--source` names.
package enum UpdaterChoice {
  /// SWUpdate, with the path of its progress socket if the user gave one.
  case swupdate(socket: String?)
  case rauc
  case systemd

  /// Reads the flag's value, and returns nil if it names no source.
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

  /// Throws if this source needs a library that is not there.
  package func checkAvailable() throws(Failure) {
    if case .swupdate = self { return }
    if case .systemd = self, SharedLibrary.isStaticBuild { return }
    do {
      _ = try BusLibrary()
    } catch {
      throw Failure("--source rauc and --source systemd need libsystemd: \(error.message)")
    }
  }

  /// Starts to follow this source. The caller adds the result to its loop.
  package func open(emit: @escaping Emit)
    throws(Failure) -> any Watcher
  {
    switch self {
    case .swupdate(let socket): return SWUpdateSource(socket: socket, emit: emit)
    case .rauc: return RAUCSource(library: try BusLibrary(), emit: emit)
    case .systemd: return try UpdaterChoice.followBoot(emit: emit)
    }
  }

  /// Starts to follow systemd's progress.
  package static func followBoot(emit: @escaping Emit) throws(Failure) -> any Watcher {
    guard !SharedLibrary.isStaticBuild else { return SystemctlProgressSource(emit: emit) }
    return BootProgressSource(library: try BusLibrary(), emit: emit)
  }
}
