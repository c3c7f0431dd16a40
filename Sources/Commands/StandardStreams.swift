import Formats
import Input
import Model
import Settings
import System

/// In place of the path of a file to write, this word stands for stdout.
var standardOutputPath: String { "-" }

/// Writes a whole file, or writes the bytes to stdout if `path` is `standardOutputPath`.
func write(_ bytes: [UInt8], to path: String) throws(Failure) {
  if path == standardOutputPath {
    try attempt("write \(path)", File.standardOutput.write(all: bytes))
  } else {
    try attempt("write \(path)", Path.replace(path, with: bytes))
  }
}

/// Decodes stdin to its end, for the commands that have no `Program`.
///
/// `afterRead` is called after each read, and returns false to stop early.
func readStandardInput(
  _ options: Options, _ settings: Settings, reportsOtherLines: Bool = false,
  afterRead: () -> Bool = { true }, emit: @escaping Emit
) {
  if File.standardInput.isTerminal {
    warn("waiting for progress on standard input; Ctrl-D ends it")
  }
  let decoder = options.makeDecoder(
    pattern: options.pattern(from: settings), reportsOtherLines: reportsOtherLines)
  var router = TaskRouter(home: options.task)
  let route: Emit = { line in
    if let event = router.route(line) { emit(event) }
  }
  if let task = options.task {
    route(.selectTask(id: task))
    if let span = options.span { route(.enter(span)) }
    if let message = options.message { route(.message(message.displayable())) }
  }
  let source = StreamSource(.standardInput, decoder: decoder, emit: route)
  var turn = Turn()
  repeat {
    turn.run([source])
    let wantsMore = afterRead()
    if !wantsMore { return }
  } while !source.hasEnded
  if settings.logLines == 0, let hint = source.hint { warn(hint) }
}
