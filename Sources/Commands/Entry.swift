import CSystem
import Display
import Plymouth
import Prompts
import Settings
import System

/// The words of `argv` as C strings.
typealias RawArguments = [UnsafeMutablePointer<CChar>?]

/// The names under which vitrine stands in for other programs.
private enum Alias: String {
  case plymouth
  case plymouthd
  case psplash
  case psplashSystemd = "psplash-systemd"
  case psplashWrite = "psplash-write"
}

/// The start of the program, which `main` in Sources/vitrine calls.
@_cdecl("vitrine_main")
public func vitrineMain(
  _ count: Int32, _ vector: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
) -> Int32 {
  // The command of a `run` may overwrite the disk that this program lies on, so that one is read ahead.
  if count < 2 || vector[1].map({ strcmp($0, "run") }) != 0 { readOnlyUsedPages() }
  Descriptors.fillStandardStreams()
  Signals.setUp()
  let rawArguments = RawArguments(UnsafeBufferPointer(start: vector, count: Int(count)))
  let status = dispatch(rawArguments)
  // `exit` would run code of the libraries, whose files the job may have overwritten by now.
  _exit(status)
}

/// Acts as the program whose name vitrine was started under, and returns the exit status.
private func dispatch(_ rawArguments: RawArguments) -> Int32 {
  let words = rawArguments.compactMap { pointer in pointer.map { String(cString: $0) } }
  let programName = Path.name(of: words.first ?? "")
  let arguments = Array(words.dropFirst())
  do {
    switch Alias(rawValue: programName) {
    case .psplash: return try show(Options(psplashArguments: arguments), rawArguments: rawArguments)
    case .plymouth: return actAsPlymouthClient(arguments)
    case .plymouthd: return actAsPlymouthDaemon(arguments, rawArguments: rawArguments)
    case .psplashSystemd: return try passBootProgressToPsplash()
    case .psplashWrite: return try writeToPsplash(arguments)
    case nil: return try perform(Options(arguments), rawArguments: rawArguments)
    }
  } catch {
    warn(error.message)
    return ExitStatus.usage
  }
}

/// Runs the command that `options` names, and returns the exit status.
private func perform(_ options: Options, rawArguments: RawArguments) throws(Failure) -> Int32 {
  if options.wantsHelp {
    return try succeed(printing: options.helpTopic?.text ?? options.command.help)
  }
  if options.wantsVersion { return try succeed(printing: "vitrine \(version)\n") }
  switch options.command {
  case .show: return try show(options, rawArguments: rawArguments)
  case .run: return try run(options, command: rawArguments.suffix(options.operands.count))
  case .send: return send(options)
  case .ask: return try ask(options)
  case .answer: return answer(options, rawArguments: rawArguments)
  case .importTheme: return try importTheme(options)
  case .agentAbsent: return PasswordAgent.attendsToAll() ? ExitStatus.failed : ExitStatus.success
  case .status: return status(options)
  case .screenshot: return screenshot(options)
  case .render: return try render(options)
  case .parse: return try parse(options)
  case .demo: return try demo(options)
  case .check: return try check(options)
  case .restore: return restore()
  case .assets: return try succeed(printing: assetList(options))
  case .keys: return try succeed(printing: settingsReference())
  case .outputs:
    let settings = options.look.settingsWithWarnings()
    let outputs = describeOutputs(choice: options.output.choice, settings: settings.display)
    return try succeed(printing: outputs + describeInputs(settings.input))
  }
}

private func succeed(printing text: String) throws(Failure) -> Int32 {
  try output(text)
  return ExitStatus.success
}
