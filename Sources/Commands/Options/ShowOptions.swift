import Input
import Plymouth
import Session
import System

/// The flags of plain `vitrine`, and of the programs that it stands in for.
struct ShowOptions {
  /// The absolute path of the file to follow.
  var file: String?
  var sources: [UpdaterChoice] = []
  /// Whether systemd's passwords are asked for.
  var asksPasswords = false
  var isDaemon = false
  /// Whether vitrine was started under the name `psplash`.
  var isPsplash = false
  /// This is nil unless Plymouth's socket is to be served.
  var plymouth: PlymouthServer.Start?
  var pidFile: String?

  var hasSources: Bool { asksPasswords || !sources.isEmpty }
}

extension Flag {
  static var showFlags: [Flag] {
    [
      text("--file PATH", [.show], "Follow a status file, a log or a FIFO") {
        $0.show.file = Path.absolute($1)
      },
      Flag("--source NAME", [.show], "swupdate[:SOCKET], rauc, systemd, ask-password or plymouth") {
        options, name in
        if name == "plymouth" {
          options.show.plymouth = PlymouthServer.Start()
          return nil
        }
        if name == "ask-password" {
          options.show.asksPasswords = true
          return nil
        }
        guard let source = UpdaterChoice(name) else {
          return "swupdate[:SOCKET], rauc, systemd, ask-password or plymouth"
        }
        options.show.sources.append(source)
        return nil
      },
      toggle("--daemon", [.show], "Detach, once ready") { $0.show.isDaemon = true },
    ]
  }
}
