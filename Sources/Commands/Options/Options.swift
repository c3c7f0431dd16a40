import Display
import Formats
import Graphics
import Input
import Model
import Renderer
import Scene
import Settings
import System
import Wire

enum Command: String, CaseIterable {
  case show
  case run
  case send
  case render
  case parse
  case demo
  case outputs
  case check
  case assets
  case restore
  case keys
}

enum ExitStatus {
  static let failed: Int32 = 1
  static let usage: Int32 = 2
  static let noDisplay: Int32 = 3
}

/// What the command line says.
struct Options {
  let start = monotonicTime()
  var command = Command.show
  /// The words after the flags.
  var operands: [String] = []
  /// The names of the flags that were given.
  var givenFlags: [String] = []
  var wantsHelp = false
  var wantsVersion = false

  var configFile: String?
  var assignments: [Assignment] = []
  var title: String?
  var message: String?
  var span: Span?

  /// Nil for `auto`.
  var format: Format?
  var total: Double?
  var file: String?
  var listens = false
  var isDaemon = false
  var fifo: String?
  var group: String?
  /// Under psplash's name.
  var isPsplash = false
  var sources: [UpdaterChoice] = []

  /// Nil where none was named.
  var namedOutput: OutputChoice?
  var size: Size?
  var hold: Seconds = 0
  var holdFailed: Seconds?
  var exitPolicy = ExitPolicy.restore
  var isOnDemand = false
  var requiresDisplay = false
  var printsStatistics = false
  var forks = true

  var wrapped = WrappedCommand.Options()
  var goodStatuses: [Int32] = [0]
  var failMessage: String?

  var waits = false
  var isStrict = false
  var timeout: Seconds = 5
  var picturePath: String?
  var time: Seconds?

  var pictureSize: Size { size ?? Size(1280, 800) }
  var output: OutputChoice {
    if case .png(let path, _) = namedOutput { return .png(path: path, size: pictureSize) }
    return namedOutput ?? .auto
  }

  init() {}

  /// Flags are never abbreviated, or a new flag could break an old script.
  init(_ arguments: [String]) throws(Failure) {
    var rest = arguments[...]
    if let word = rest.first, !word.starts(withText: "-") {
      let names = Command.allCases.dropFirst().map { $0.rawValue }
      guard word == "help" || names.contains(word) else {
        throw Failure("there is no command '\(word)'" + word.suggestion(from: names))
      }
      command = Command(rawValue: word) ?? .show
      wantsHelp = word == "help"
      rest = rest.dropFirst()
    }
    let flags = Flag.all
    while let word = rest.popFirst() {
      // `send -5` is a line, if an odd one.
      let isFlag = word.starts(withText: "-") && word.utf8.count > 1 && word.number == nil
      if word == "--" || (!isFlag && command == .run) {
        operands += (word == "--" ? [] : [word]) + rest
        break
      }
      if isFlag { try take(word, from: flags, rest: &rest) } else { operands.append(word) }
    }
    if !wantsHelp && !wantsVersion { try validate() }
  }

  private mutating func take(_ word: String, from flags: [Flag], rest: inout ArraySlice<String>)
    throws(Failure)
  {
    let parts = word.cut(at: "=")
    let name = parts?.before ?? word
    let attached = parts?.after
    guard let flag = flags.first(where: { $0.names.contains(name) }) else {
      throw Failure(
        "there is no option \(name)" + name.suggestion(from: flags.flatMap { $0.names }))
    }
    guard flag.commands.contains(command) else {
      throw Failure(
        "\(name) does not go with \(command == .show ? "plain 'vitrine'" : "'vitrine \(command.rawValue)'")"
      )
    }
    guard let value = flag.placeholder.isEmpty ? attached ?? "" : attached ?? rest.popFirst() else {
      throw Failure("\(name) needs a value: \(flag.placeholder)")
    }
    guard !flag.placeholder.isEmpty || attached == nil else {
      throw Failure("\(name) takes no value")
    }
    givenFlags.append(name)
    if let expectation = flag.apply(&self, value) {
      throw Failure("bad value '\(value)' for \(name): expected \(expectation)")
    }
  }

  private func validate() throws(Failure) {
    if let extra = operands.first, ![.run, .send, .check].contains(command) {
      throw Failure("unexpected argument '\(extra)'")
    }
    if command == .run && operands.isEmpty {
      throw Failure("run needs a command: vitrine run -- COMMAND")
    }
    if command == .send && operands.isEmpty && !waits {
      throw Failure("send needs a line: vitrine send '42% Writing'")
    }
    if command == .render && picturePath == nil { throw Failure("render needs -o FILE.png") }
    if isDaemon && !listens && file == nil && sources.isEmpty {
      throw Failure("--daemon needs --listen, --file or --source")
    }
  }

  /// `fallback` is the format where none was named.
  func makeDecoder(
    fallback: Format = .auto, isFIFO: Bool = false, reportsOtherLines: Bool,
    refuse: @escaping (String) -> Void = warnOnce
  ) -> Decoder {
    Decoder(
      format: format ?? fallback, total: total, isFIFO: isFIFO,
      reportsOtherLines: reportsOtherLines,
      refuse: refuse)
  }

  func loadSettings() -> SettingsLoader {
    SettingsLoader(
      KeyTable(styles: BarStyles.names), file: configFile,
      kernelCommandLine: Path.text(of: "/proc/cmdline"),
      flags: assignments)
  }

  /// For showing, where a bad setting must not stop the job.
  func settingsWithWarnings() -> Settings {
    let loader = loadSettings()
    for problem in loader.problems.prefix(SettingsLoader.shownProblems) { warn(problem) }
    return loader.settings
  }
}
