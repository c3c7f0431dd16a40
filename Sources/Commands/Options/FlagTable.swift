import Display
import Formats
import Input
import Session
import Settings
import System

// This is the table of all flags. In each closure, `$0` is the options and `$1` is the value.
extension Flag {
  /// All flags, in the order in which `--help` lists them.
  static var all: [Flag] { inputFlags + lookFlags + outputFlags + commandFlags + askFlags }

  /// The names of the flags that only the vitrine that has the display can obey. A feeder ignores
  /// them.
  static var forOwnDisplay: [String] {
    let forwarded = ["--title", "--message"]
    let others = ["--size", "--hold", "--hold-failed", "--on-demand", "--on-exit", "--stats"]
    return lookFlags.flatMap { $0.names }.filter { !forwarded.contains($0) } + others
  }

  /// The commands that draw on a display.
  private static var showing: [Command] { [.show, .run, .demo] }
  /// The commands that decode input.
  private static var decoding: [Command] { [.show, .run, .render, .parse] }
  /// The commands that read the settings.
  private static var configured: [Command] {
    [.show, .run, .ask, .demo, .render, .parse, .check, .assets, .outputs]
  }

  /// Makes a flag that is short for `--set key=…`. `alsoStore` can keep the value in a field too.
  private static func setting(
    _ usage: String, _ key: String, _ help: String,
    _ alsoStore: @escaping (inout Options, String) -> Void = { _, _ in }
  ) -> Flag {
    text(usage, configured, help) { options, value in
      let flagName = usage.cut(at: " ")?.before ?? usage
      options.assignments.append(Assignment(key: key, value: value, origin: flagName))
      alsoStore(&options, value)
    }
  }

  private static var inputFlags: [Flag] {
    [
      text("--file PATH", [.show], "Follow a status file, a log or a FIFO") {
        $0.file = Path.absolute($1)
      },
      toggle("--listen", [.show], "Stay up, and read a FIFO and a socket") { $0.listens = true },
      toggle("--daemon", [.show], "Detach, once ready") { $0.isDaemon = true },
      text(
        "--fifo PATH", [.show, .run, .send, .ask, .answer, .status, .screenshot, .demo],
        "The listener's FIFO (default /run/vitrine/fifo)"
      ) { $0.fifo = $1 },
      text("--group NAME", [.show], "Let this group write to the listener") { $0.group = $1 },
      Flag("--source NAME", [.show], "swupdate[:SOCKET], rauc, systemd, ask-password or plymouth") {
        options, name in
        if name == "plymouth" {
          options.plymouth = PlymouthServer.Start()
          return nil
        }
        guard let source = UpdaterChoice(name) else {
          return "swupdate[:SOCKET], rauc, systemd, ask-password or plymouth"
        }
        options.sources.append(source)
        return nil
      },
      Flag("--format NAME", decoding, "How to read the input (default auto)") { options, name in
        options.format = name == "auto" ? nil : Format.named(name)
        let isKnown = name == "auto" || options.format != nil
        return isKnown ? nil : "one of " + Format.names.joined(separator: ", ")
      },
      Flag("--pattern REGEX", decoding, "Read a tool of your own: (number) or (done), (whole)") {
        options, text in
        do throws(Failure) {
          options.namedPattern = try RegularExpression(text)
          return nil
        } catch {
          return error.message
        }
      },
      parsed(
        "--total N", decoding, "What bare numbers and byte counts are a part of",
        expecting: "a number above 0, such as 1, 250 or 4G", FlagValue.total
      ) { $0.total = $1 },
      parsed(
        "--step I/N", decoding, "Fill one of N equal parts",
        expecting: "a step such as 2/5", FlagValue.step
      ) { $0.span = $1 },
      parsed(
        "--span A-B", decoding, "Fill the part from A% to B%",
        expecting: "two percentages such as 10-80", FlagValue.span
      ) { $0.span = $1 },
      parsed(
        "--task ID", decoding + [.send], "Report to this row of the checklist",
        expecting: "an ID of at most 64 bytes, with no space or colon", FlagValue.taskID
      ) { $0.task = $1 },
    ]
  }

  private static var lookFlags: [Flag] {
    [
      setting("--title TEXT", "title.text", "The title") { $0.title = $1 },
      setting("--message TEXT", "message.text", "The first message") { $0.message = $1 },
      setting("--style NAME", "bar.style", "The bar's style"),
      setting(
        "--theme NAME", "theme.name", "default, beam-light, retro, aqua, classic, light, a file"),
      toggle("--splash", configured, "Use the layout for a boot, unless the settings choose one") {
        $0.isSplash = true
      },
      setting("--rotate DEGREES", "display.rotate", "0, 90, 180 or 270, clockwise"),
      setting("--log N", "text.log-lines", "Show the last N lines that were not progress"),
      text("--config FILE", configured, "The settings (default /etc/vitrine/vitrine.conf)") {
        $0.configFile = $1
      },
      parsed(
        "--set KEY=VALUE", configured, "One setting; 'vitrine keys' lists them",
        expecting: "section.key=value", FlagValue.assignment
      ) { $0.assignments.append($1) },
    ]
  }

  private static var outputFlags: [Flag] {
    let outputs = "auto, drm[:CARD], wayland[:SOCKET], fbdev[:DEVICE], png:PATH or none"
    return [
      parsed(
        "--output WHERE", showing + [.ask, .outputs], outputs,
        expecting: outputs, OutputChoice.init
      ) { $0.namedOutput = $1 },
      parsed(
        "--size WxH", showing + [.ask, .render, .check, .screenshot],
        "The size of a picture (default 1280x800; demo 800x480)",
        expecting: Kinds.size.expectation, FlagValue.size
      ) { $0.size = $1 },
      text("--text DEVICE", showing + [.ask], "Also show the state as text; - is stderr") {
        $0.textDevice = $1 == "-" ? $1 : Path.absolute($1)
      },
      parsed(
        "--hold SECONDS", showing, "Keep the last picture so long, or forever",
        expecting: "seconds, from 0 to 1e8, or forever", FlagValue.holdTime
      ) { $0.hold = $1 },
      parsed(
        "--hold-failed SECONDS", showing, "The same, after a failure",
        expecting: "seconds, from 0 to 1e8, or forever", FlagValue.holdTime
      ) { $0.holdFailed = $1 },
      toggle("--on-demand", [.show], "Stay hidden except while an update is under way") {
        $0.isOnDemand = true
      },
      parsed(
        "--on-exit WHAT", showing + [.ask], "restore the console, keep the picture, or blank it",
        expecting: "restore, keep or blank", FlagValue.exitPolicy
      ) { $0.exitPolicy = $1 },
      toggle("--require-display", showing, "Exit with 3 if there is no display") {
        $0.requiresDisplay = true
      },
      toggle("--stats", showing, "Print frame statistics to stderr at exit") {
        $0.printsStatistics = true
      },
      toggle("--no-fork", showing, "Draw in the same process, for debugging") { $0.forks = false },
    ]
  }

  private static var commandFlags: [Flag] {
    [
      parsed(
        "--ok LIST", [.run], "Exit statuses that are success, such as 0,1",
        expecting: "exit statuses such as 0,1", FlagValue.exitStatuses
      ) { $0.goodStatuses = $1 },
      text("--fail-message TEXT", [.run], "The message after a failure") { $0.failMessage = $1 },
      text("--reading FILE", [.run], "Take progress from how far FILE has been read") {
        $0.wrapped.reading = $1
      },
      text("--flush DEVICE", [.run], "After a success, wait until DEVICE has all its data") {
        $0.flushedPath = $1
      },
      toggle("--pty", [.run], "Give the command a terminal to print to") {
        if $0.wrapped.terminal == .none { $0.wrapped.terminal = .forOutput }
      },
      toggle("--ctty", [.run], "As --pty, and make it the command's controlling terminal") {
        $0.wrapped.terminal = .controlling
      },
      toggle("--stderr-only", [.run], "Leave the command's stdout alone") {
        $0.wrapped.leavesStdout = true
      },
      toggle("--wait", [.send], "Return once the lines are on screen") { $0.waits = true },
      toggle("--escapes", [.send], "Read \\n in a title or a message as a line break") {
        $0.readsEscapes = true
      },
      toggle("--strict", [.send], "Exit with 1 if the listener is missing or reports a problem") {
        $0.isStrict = true
      },
      parsed(
        "--timeout SECONDS", [.send, .answer, .status, .screenshot],
        "How long to wait at most (default 5)",
        expecting: "seconds, from 0 to 1e8", FlagValue.seconds
      ) { $0.timeout = $1 },
      toggle("--watch", [.status], "Print one more line for each change") { $0.watches = true },
      text("-o FILE.png", [.render, .screenshot, .demo], "The picture to write") {
        $0.picturePath = $1
      },
      toggle("--test-pattern", [.demo], "Show colours, edges and a moving line, for a new board") {
        $0.wantsTestPattern = true
      },
      parsed(
        "--time SECONDS", [.render], "The frame at this time (default: at rest)",
        expecting: "seconds, from 0 to 1e8", FlagValue.seconds
      ) { $0.time = $1 },
      toggle("-h, --help", Command.allCases, "This text") { $0.wantsHelp = true },
      toggle("--version", Command.allCases, "The version") { $0.wantsVersion = true },
    ]
  }
}
