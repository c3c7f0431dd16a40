import Settings
import System

// Each group of options has its rows of the table beside it. In their closures, `$0` is the options
// and `$1` is the value.
extension Flag {
  /// All flags, in the order in which `--help` lists them.
  static var all: [Flag] {
    let shared = [showFlags, placeFlags, inputFlags, jobFlags, lookFlags, outputFlags]
    let own = [runFlags, sendFlags, statusFlags, pictureFlags, askFlags, generalFlags]
    return (shared + own).flatMap { $0 }
  }

  /// The names of the flags that only the vitrine that has the display can obey. A feeder ignores
  /// them.
  static var forOwnDisplay: [String] {
    let forwarded = ["--title", "--message"]
    let others = ["--size", "--hold", "--hold-failed", "--on-demand", "--on-exit", "--stats"]
    return lookFlags.flatMap { $0.names }.filter { !forwarded.contains($0) } + others
  }

  /// The commands that draw on a display.
  static var showing: [Command] { [.show, .run, .demo] }
  /// The commands that decode input.
  static var decoding: [Command] { [.show, .run, .render, .parse] }
  /// The commands that read the settings.
  static var configured: [Command] {
    [.show, .run, .ask, .demo, .render, .parse, .check, .assets, .outputs]
  }

  /// Makes a flag that is short for `--set key=…`. `alsoStore` can keep the value in a field too.
  static func setting(
    _ usage: String, _ key: String, _ help: String,
    _ alsoStore: @escaping (inout Options, String) -> Void = { _, _ in }
  ) -> Flag {
    text(usage, configured, help) { options, value in
      let flagName = usage.cut(at: " ")?.before ?? usage
      options.look.assignments.append(Assignment(key: key, value: value, origin: flagName))
      alsoStore(&options, value)
    }
  }

  private static var generalFlags: [Flag] {
    [
      toggle("-h, --help", Command.allCases, "This text") { $0.wantsHelp = true },
      toggle("--version", Command.allCases, "The version") { $0.wantsVersion = true },
    ]
  }
}
