import Display
import Formats
import Graphics
import Input
import Model
import Renderer
import Settings
import System
import Wire

// Every option.
extension Flag {
  /// A flag that is short for `--set key=…`.
  private static func setting(
    _ usage: String, _ key: String, _ help: String,
    _ also: @escaping (inout Options, String) -> Void = { _, _ in }
  ) -> Flag {
    plain(usage, configured, help) { options, text in
      options.assignments.append(
        Assignment(key: key, value: text, origin: usage.cut(at: " ")?.before ?? usage))
      also(&options, text)
    }
  }

  private static func whole<Value>(_ read: @escaping (inout Cursor) -> Value?) -> (String) -> Value?
  {
    { text in
      var cursor = Cursor(Array(text.utf8))
      let value = read(&cursor)
      return cursor.isAtEnd ? value : nil
    }
  }

  private static func seconds(_ text: String) -> Seconds? {
    Kinds.seconds(0...1e8).parse(text, nil)
  }
  private static func holdTime(_ text: String) -> Seconds? {
    text == "forever" ? .infinity : seconds(text)
  }

  private static var showing: [Command] { [.show, .run, .demo] }
  private static var decoding: [Command] { [.show, .run, .render, .parse] }
  private static var configured: [Command] {
    [.show, .run, .demo, .render, .parse, .check, .assets, .outputs]
  }

  static var all: [Flag] { inputFlags + lookFlags + outputFlags + commandFlags }

  /// Those that only the vitrine that has the display can obey.
  static var forOwnDisplay: [String] {
    let forwarded = ["--title", "--message"]
    let others = ["--size", "--hold", "--hold-failed", "--on-demand", "--on-exit", "--stats"]
    return lookFlags.flatMap { $0.names }.filter { !forwarded.contains($0) } + others
  }

  private static var inputFlags: [Flag] {
    [
      plain("--file PATH", [.show], "Follow a status file, a log or a FIFO") {
        $0.file = Path.absolute($1)
      },
      plain("--listen", [.show], "Stay up, and read a FIFO and a socket") { options, _ in
        options.listens = true
      },
      plain("--daemon", [.show], "Detach, once ready") { options, _ in options.isDaemon = true },
      plain(
        "--fifo PATH", [.show, .run, .send, .demo],
        "The listener's FIFO (default /run/vitrine/fifo)"
      ) { $0.fifo = $1 },
      plain("--group NAME", [.show], "Let this group write to the listener") { $0.group = $1 },
      parsed(
        "--source NAME", [.show], "Follow swupdate[:SOCKET], rauc or systemd",
        expecting: "swupdate[:SOCKET], rauc or systemd", UpdaterChoice.init
      ) { $0.sources.append($1) },
      Flag("--format NAME", decoding, "How to read the input (default auto)") { options, name in
        options.format = name == "auto" ? nil : Format.named(name)
        return name == "auto" || options.format != nil
          ? nil : "one of " + Format.names.joined(separator: ", ")
      },
      parsed(
        "--total N", decoding, "What bare numbers and byte counts are a part of",
        expecting: "a number above 0, such as 1, 250 or 4G"
      ) { text in
        (text.number ?? whole { $0.size() }(text)).flatMap { $0 > 0 ? $0 : nil }
      } store: {
        $0.total = $1
      },
      parsed(
        "--step I/N", decoding, "Fill one of N equal parts", expecting: "a step such as 2/5",
        whole { $0.step() }
      ) { $0.span = $1 },
      parsed(
        "--span A-B", decoding, "Fill the part from A% to B%",
        expecting: "two percentages such as 10-80", whole { $0.span() }
      ) { $0.span = $1 },
    ]
  }

  private static var lookFlags: [Flag] {
    [
      setting("--title TEXT", "title.text", "The title") { $0.title = $1 },
      setting("--message TEXT", "message.text", "The first message") { $0.message = $1 },
      setting("--style NAME", "bar.style", "The bar's style"),
      setting("--theme NAME", "theme.name", "default, aqua, classic, light, or a file"),
      setting("--rotate DEGREES", "display.rotate", "0, 90, 180 or 270, clockwise"),
      setting("--log N", "text.log-lines", "Show the last N lines that were not progress"),
      plain("--config FILE", configured, "The settings (default /etc/vitrine/vitrine.conf)") {
        $0.configFile = $1
      },
      parsed(
        "--set KEY=VALUE", configured, "One setting; 'vitrine keys' lists them",
        expecting: "section.key=value"
      ) {
        $0.cut(at: "=")
      } store: {
        $0.assignments.append(Assignment(key: $1.before, value: $1.after, origin: "--set"))
      },
    ]
  }

  private static var outputFlags: [Flag] {
    let outputs = "auto, drm[:CARD], wayland[:SOCKET], fbdev[:DEVICE], png:PATH or none"
    let policies = [("restore", ExitPolicy.restore), ("keep", .keep), ("blank", .blank)]
    return [
      parsed(
        "--output WHERE", showing + [.outputs], outputs, expecting: outputs,
        OutputChoice.init
      ) { $0.namedOutput = $1 },
      parsed(
        "--size WxH", showing + [.render], "The size of a PNG (default 1280x800; demo 800x480)",
        expecting: Kinds.size.expectation
      ) {
        Kinds.size.parse($0, nil)
      } store: {
        $0.size = Size($1.width, $1.height)
      },
      parsed(
        "--hold SECONDS", showing, "Keep the last picture so long, or forever",
        expecting: "seconds, from 0 to 1e8, or forever", holdTime
      ) { $0.hold = $1 },
      parsed(
        "--hold-failed SECONDS", showing, "The same, after a failure",
        expecting: "seconds, from 0 to 1e8, or forever", holdTime
      ) { $0.holdFailed = $1 },
      plain("--on-demand", [.show], "Stay hidden but while an update is under way") { options, _ in
        options.isOnDemand = true
      },
      parsed(
        "--on-exit WHAT", showing, "restore the console, keep the picture, or blank it",
        expecting: "restore, keep or blank"
      ) { text in
        policies.first { $0.0 == text }?.1
      } store: {
        $0.exitPolicy = $1
      },
      plain("--require-display", showing, "Exit with 3 if there is no display") { options, _ in
        options.requiresDisplay = true
      },
      plain("--stats", showing, "Print frame statistics to stderr at exit") { options, _ in
        options.printsStatistics = true
      },
      plain("--no-fork", showing, "Draw in the same process, for debugging") { options, _ in
        options.forks = false
      },
    ]
  }

  private static var commandFlags: [Flag] {
    [
      parsed(
        "--ok LIST", [.run], "Exit statuses that are success, such as 0,1",
        expecting: "exit statuses such as 0,1"
      ) { text -> [Int32]? in
        let fields = text.fields(separatedBy: ",")
        let statuses = fields.compactMap { UInt8($0).map { Int32($0) } }
        return statuses.count == fields.count && !fields.isEmpty ? statuses : nil
      } store: {
        $0.goodStatuses = $1
      },
      plain("--fail-message TEXT", [.run], "The message after a failure") { $0.failMessage = $1 },
      plain("--reading FILE", [.run], "Take progress from how far FILE has been read") {
        $0.wrapped.reading = $1
      },
      plain("--pty", [.run], "Give the command a terminal to print to") { options, _ in
        if options.wrapped.terminal == .none { options.wrapped.terminal = .forOutput }
      },
      plain("--ctty", [.run], "As --pty, and make it the command's controlling terminal") {
        options, _ in
        options.wrapped.terminal = .controlling
      },
      plain("--stderr-only", [.run], "Leave the command's stdout alone") { options, _ in
        options.wrapped.leavesStdout = true
      },
      plain("--wait", [.send], "Return once the lines are on screen") { options, _ in
        options.waits = true
      },
      plain("--strict", [.send], "Exit with 1 if the listener is missing or reports a problem") {
        options, _ in
        options.isStrict = true
      },
      parsed(
        "--timeout SECONDS", [.send], "How long to wait at most (default 5)",
        expecting: "seconds, from 0 to 1e8",
        seconds
      ) { $0.timeout = $1 },
      plain("-o FILE.png", [.render, .demo], "The picture to write") { $0.picturePath = $1 },
      parsed(
        "--time SECONDS", [.render], "The frame at this time (default: at rest)",
        expecting: "seconds, from 0 to 1e8", seconds
      ) { $0.time = $1 },
      plain("-h, --help", Command.allCases, "This text") { options, _ in options.wantsHelp = true },
      plain("--version", Command.allCases, "The version") { options, _ in
        options.wantsVersion = true
      },
    ]
  }
}
