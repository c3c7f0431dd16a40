import CSystem
import Client
import Display
import Input
import Model
import Plymouth
import Session
import Settings
import System
import Wire

/// Runs `plymouthd`, which is a listener that also serves Plymouth's socket.
func actAsPlymouthDaemon(_ arguments: [String], rawArguments: RawArguments) -> Int32 {
  do throws(Failure) {
    var options = try Options(plymouthdArguments: arguments)
    guard !options.wantsHelp else {
      try output(
        "Usage: plymouthd [--mode=MODE] [--pid-file=PATH] [--no-daemon] [--kernel-command-line=WORDS]\n"
      )
      return ExitStatus.success
    }
    guard geteuid() == 0 else { throw Failure("plymouthd must be run as root") }
    if let other = try? Socket.connect(to: PlymouthRequest.socket, .stream),
      Socket.user(ofPeer: other) == 0
    {
      return ExitStatus.success
    }
    // Where another vitrine listens already, Plymouth's callers must still get their answers.
    options.place.listens = !options.place.ownAddress.hasListener
    // The picture is to last through a switch of root, and to the very end of a shutdown. A daemon
    // that has lived through an update must not stay, because it may hold deleted libraries, and the
    // root could then not be made read-only.
    if let name = rawArguments.first ?? nil {
      let isGoingDown = options.show.plymouth?.mode.isGoingDown == true
      if isGoingDown { Boot.survive(name: name) } else { Boot.surviveSwitchRoot(name: name) }
    }
    return try show(options, rawArguments: rawArguments)
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

/// Plymouth's socket and its pid file, for as long as a program serves them.
struct PlymouthService {
  fileprivate let server: PlymouthServer
  /// The folder is held open, because its path stops working when switch_root moves /run.
  fileprivate var pidFile: (folder: File, name: String)?

  func finish() {
    if let pidFile { unlinkat(pidFile.folder.descriptor, pidFile.name, 0) }
    server.finish()
  }
}

/// Returns nil if the options do not ask for it. A socket that is taken gets a warning, and the
/// listener goes on without it.
func servePlymouth(for program: Program, _ options: Options, _ settings: Settings)
  -> PlymouthService?
{
  guard let start = options.show.plymouth, let supervisor = program.supervisor else { return nil }
  do throws(Errno) {
    var service = PlymouthService(
      server: try PlymouthServer(supervisor, settings: settings, start: start))
    program.add(service.server)
    guard let path = options.show.pidFile else { return service }
    mkdir(Path.folder(of: path), 0o755)
    try? Path.replace(path, with: Array("\(getpid())\n".utf8))
    let folder = try? File.open(Path.folder(of: path), O_RDONLY | O_DIRECTORY)
    service.pidFile = folder.map { ($0, Path.name(of: path)) }
    return service
  } catch {
    warn(Failure("cannot serve Plymouth's socket", error).message)
    // Without its socket, nobody could ever end a `plymouthd`.
    if !start.isShown { supervisor.cancel() }
    return nil
  }
}

extension Options {
  /// Reads the command line of `plymouthd`. Its flags for logs and debugging have no effect.
  fileprivate init(plymouthdArguments: [String]) throws(Failure) {
    self.init()
    var start = PlymouthServer.Start()
    var kernelWords = Path.text(of: "/proc/cmdline")
    var extraWords = ""
    show.isDaemon = true
    var rest = plymouthdArguments[...]
    while let word = rest.popFirst() {
      let (name, attached) =
        word.cut(at: "=").map { ($0.before, Optional($0.after)) } ?? (word, nil)
      func value() throws(Failure) -> String {
        guard let value = attached ?? rest.popFirst() else {
          throw Failure("\(name) needs a value")
        }
        return value
      }
      switch name {
      case "--help": wantsHelp = true
      case "--mode": start.mode = PlymouthMode(rawValue: try value()) ?? .bootUp
      case "--pid-file": show.pidFile = Path.absolute(try value())
      case "--no-daemon": show.isDaemon = false
      case "--kernel-command-line": kernelWords = try value()
      case "--ignore-serial-consoles": extraWords += " plymouth.ignore-serial-consoles"
      case "--graphical-boot": extraWords += " plymouth.graphical"
      case "--tty", "--debug-file", "--boot-log": _ = try value()
      case "--attach-to-session", "--debug", "--no-boot-log": break
      default: throw Failure("plymouthd has no option \(name)")
      }
    }
    let words = PlymouthKernelWords(kernelWords + extraWords)
    start.isShown = false
    start.ownsConsoles = true
    start.ignoresSerialConsoles = words.ignoresSerialConsoles
    start.isInTextMode = !words.wantsPicture
    show.plymouth = start
    look.isSplash = true
    if start.mode == .bootUp {
      job.timing = JobPaths.bootTiming
      show.sources = [.delaysOfSystemd]
    }
    output.named = words.wantsPicture ? .auto : OutputChoice.none
    if let theme = words.theme {
      look.assignments.append(
        Assignment(key: "theme.name", value: theme, origin: "plymouth.splash"))
    }
  }
}
