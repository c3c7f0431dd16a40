import Model
import System

/// The updater or service that `--source` names.
package enum UpdaterChoice {
  /// SWUpdate, with the path of its progress socket if the user gave one.
  case swupdate(socket: String?)
  case rauc
  case systemd
  /// Only what systemd's boot is waiting for, and not its progress.
  case delaysOfSystemd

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

  package var isOfBoot: Bool { if case .systemd = self { true } else { false } }

  /// Starts to follow this source. The caller adds the result to its loop. `describe` puts a delay into words.
  package func open(describe: @escaping (BootDelay) -> String, emit: @escaping Emit) -> any Watcher
  {
    switch self {
    case .swupdate(let socket): SWUpdateSource(socket: socket, emit: emit)
    case .rauc: RAUCSource(emit: emit)
    case .systemd: BootProgressSource(reportsProgress: true, describe: describe, emit: emit)
    case .delaysOfSystemd:
      BootProgressSource(reportsProgress: false, describe: describe, emit: emit)
    }
  }
}
