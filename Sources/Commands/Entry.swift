import CSystem
import Display
import Settings
import System

typealias RawArguments = [UnsafeMutablePointer<CChar>?]

@_cdecl("vitrine_main")
public func vitrineMain(
  _ count: Int32, _ vector: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
) -> Int32 {
  Descriptors.fillStandardStreams()
  Signals.setUp()
  // `exit` would run code of the libraries, whose files the job may have overwritten by now.
  _exit(dispatch(RawArguments(UnsafeBufferPointer(start: vector, count: Int(count)))))
}

private func dispatch(_ raw: RawArguments) -> Int32 {
  let words = raw.compactMap { $0.map { String(cString: $0) } }
  let arguments = Array(words.dropFirst())
  do {
    switch Path.name(of: words.first ?? "") {
    case "psplash": return try show(Options(psplashArguments: arguments), rawArguments: raw)
    case "psplash-write": return try writeToPsplash(arguments)
    default: return try perform(Options(arguments), rawArguments: raw)
    }
  } catch {
    warn(error.message)
    return ExitStatus.usage
  }
}

private func perform(_ options: Options, rawArguments: RawArguments) throws(Failure) -> Int32 {
  if options.wantsHelp || options.wantsVersion {
    try output(options.wantsHelp ? options.command.help : "vitrine \(version)\n")
    return 0
  }
  switch options.command {
  case .show: return try show(options, rawArguments: rawArguments)
  case .run: return try run(options, command: rawArguments.suffix(options.operands.count))
  case .send: return send(options)
  case .render: return try render(options)
  case .parse: return try parse(options)
  case .demo: return try demo(options)
  case .check: return try check(options)
  case .assets: try output(assetList(options))
  case .restore: return restore()
  case .keys: try output(settingsReference())
  case .outputs:
    try output(
      describeOutputs(choice: options.output, settings: options.settingsWithWarnings().display))
  }
  return 0
}
