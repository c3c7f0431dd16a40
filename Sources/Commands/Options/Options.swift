import Display
import Formats
import Graphics
import Input
import Model
import Scene
import Session
import Settings
import System
import Wire

/// What the command line says. FlagTable.swift tells which flag sets each field.
struct Options {
  /// When the program started.
  let start = monotonicTime()
  var command = Command.show
  /// The words that are neither flags nor their values.
  var operands: [String] = []
  /// The names of the flags that were given.
  var givenFlags: [String] = []
  var wantsHelp = false
  var wantsVersion = false

  // MARK: The look

  var configFile: String?
  /// The settings that flags give, in the order of the command line.
  var assignments: [Assignment] = []
  var isSplash = false
  var title: String?
  var message: String?
  var span: Span?

  // MARK: The input

  /// The format of the input, or nil for `auto`.
  var format: Format?
  /// What `--pattern` says, which wins over the setting `input.pattern`.
  var namedPattern: RegularExpression?
  var total: Double?
  /// The row of the checklist that the input goes to.
  var task: String?
  /// The absolute path of the file to follow.
  var file: String?
  var listens = false
  var isDaemon = false
  var fifo: String?
  var group: String?
  /// Whether vitrine was started under the name `psplash`.
  var isPsplash = false
  var sources: [UpdaterChoice] = []

  // MARK: The output

  /// What `--output` says, or nil if that flag was not given.
  var namedOutput: OutputChoice?
  var size: Size?
  /// What `--text` says, which wins over the setting `display.text`.
  var textDevice: String?
  var hold: Seconds = 0
  /// The hold after a failure, or nil if that is the same as `hold`.
  var holdFailed: Seconds?
  var exitPolicy = ExitPolicy.restore
  var isOnDemand = false
  var endsAtTerminalSwitch = false
  var requiresDisplay = false
  var printsStatistics = false
  var forks = true

  // MARK: The flags of `run`

  var wrapped = WrappedCommand.Options()
  /// The command's exit statuses that count as success.
  var goodStatuses: [Int32] = [0]
  var failMessage: String?
  /// The device or file whose data must be written out before the command counts as done.
  var flushedPath: String?

  // MARK: The flags of `send`

  var waits = false
  var isStrict = false
  var readsEscapes = false
  var timeout: Seconds = 5

  var asking = Asking()

  // MARK: Standing in for Plymouth

  /// This is nil unless Plymouth's socket is to be served.
  var plymouth: PlymouthServer.Start?
  var pidFile: String?

  // MARK: The flags of `status`

  var watches = false

  // MARK: The flags of `render` and `demo`

  var picturePath: String?
  var wantsTestPattern = false
  /// The time of the frame to draw, or nil for the picture at rest.
  var time: Seconds?
}

extension Options {
  /// The size of the PNG that `render` or `--output png:PATH` writes.
  var pictureSize: Size { size ?? Size(1280, 800) }

  /// Where to draw, with `--size` applied to a PNG.
  var output: OutputChoice {
    if case .png(let path, _) = namedOutput { return .png(path: path, size: pictureSize) }
    return namedOutput ?? .auto
  }

  /// The expression for a tool of the user's own, if there is one.
  func pattern(from settings: Settings) -> RegularExpression? {
    // The loader of the settings has refused any expression that is broken.
    namedPattern ?? settings.input.pattern.flatMap { try? RegularExpression($0) }
  }

  /// Makes a decoder for one stream of input. `fallback` is its format if `--format` names none.
  func makeDecoder(
    fallback: Format = .auto, pattern: RegularExpression?, isFIFO: Bool = false,
    reportsOtherLines: Bool, refuse: @escaping (String) -> Void = warnOnce
  ) -> Decoder {
    var format = format ?? fallback
    format.pattern = pattern
    return Decoder(
      format: format, total: total, isFIFO: isFIFO,
      reportsOtherLines: reportsOtherLines, refuse: refuse)
  }

  /// Reads the settings from their files, the kernel command line and the flags.
  func loadSettings() -> SettingsLoader {
    let splash = Assignment(key: "layout.anchors", value: "splash", origin: "--splash")
    return SettingsLoader(
      KeyTable(styles: BarStyles.names), presets: isSplash ? [splash] : [], file: configFile,
      kernelCommandLine: Path.text(of: "/proc/cmdline"), flags: assignments)
  }

  /// Loads the settings and only warns of problems, because a bad setting must not stop the job.
  func settingsWithWarnings() -> Settings {
    let loader = loadSettings()
    for problem in loader.problems.prefix(SettingsLoader.shownProblems) { warn(problem) }
    return loader.settings
  }
}
