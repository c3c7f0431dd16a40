import Display
import Graphics
import Settings
import System
import Wire

/// The flags that say where to draw, and for how long.
struct OutputOptions {
  /// What `--output` says, or nil if that flag was not given.
  var named: OutputChoice?
  var size: Size?
  /// What `--text` says, which wins over the setting `display.text`.
  var textDevice: String?
  var hold: Seconds = 0
  /// The hold after a failure, or nil if that is the same as `hold`.
  var holdFailed: Seconds?
  /// What `--on-exit` says, or nil if that flag was not given.
  var exitPolicy: ExitPolicy?
  var isOnDemand = false
  var endsAtTerminalSwitch = false
  var requiresDisplay = false
  var printsStatistics = false

  /// The size of the PNG that `render` or `--output png:PATH` writes.
  var pictureSize: Size { size ?? Size(1280, 800) }

  /// Where to draw, with `--size` applied to a PNG.
  var choice: OutputChoice {
    if case .png(let path, _) = named { return .png(path: path, size: pictureSize) }
    return named ?? .auto
  }
}

extension Flag {
  static var outputFlags: [Flag] {
    let outputs = "auto, drm[:CARD], wayland[:SOCKET], fbdev[:DEVICE], png:PATH or none"
    return [
      parsed(
        "--output WHERE", showing + [.ask, .outputs], outputs,
        expecting: outputs, OutputChoice.init
      ) { $0.output.named = $1 },
      parsed(
        "--size WxH", showing + [.ask, .render, .check, .screenshot],
        "The size of a picture (default 1280x800; demo 800x480)",
        expecting: Kinds.size.expectation, FlagValue.size
      ) { $0.output.size = $1 },
      parsed(
        "--text DEVICE", showing + [.ask], "Also show the state as text; - is stderr",
        expecting: "a device or a log file, such as ./log; for a message, use --message",
        FlagValue.textDevice
      ) { $0.output.textDevice = $1 },
      parsed(
        "--hold SECONDS", showing, "Keep the last picture so long, or forever",
        expecting: "seconds, from 0 to 1e8, or forever", FlagValue.holdTime
      ) { $0.output.hold = $1 },
      parsed(
        "--hold-failed SECONDS", showing, "The same, after a failure",
        expecting: "seconds, from 0 to 1e8, or forever", FlagValue.holdTime
      ) { $0.output.holdFailed = $1 },
      toggle("--on-demand", [.show], "Stay hidden except while an update is under way") {
        $0.output.isOnDemand = true
      },
      parsed(
        "--on-exit WHAT", showing + [.ask], "restore the console, keep the picture, or blank it",
        expecting: "restore, keep or blank", FlagValue.exitPolicy
      ) { $0.output.exitPolicy = $1 },
      toggle("--require-display", showing, "Exit with 3 if there is no display") {
        $0.output.requiresDisplay = true
      },
      toggle("--stats", showing, "Print frame statistics to stderr at exit") {
        $0.output.printsStatistics = true
      },
    ]
  }
}
