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

/// Decodes stdin to its end, for the commands that have no `Program`, and returns what it adds up to.
///
/// `afterUpdate` is called after each event or directive. `afterRead` is called after each read, and
/// returns false to stop early.
func readStandardInput(
  _ options: Options, _ settings: Settings, reportsOtherLines: Bool = false,
  afterRead: () -> Bool = { true }, afterUpdate: @escaping (Board) -> Void = { _ in }
) -> Screen {
  if File.standardInput.isTerminal {
    warn("waiting for progress on standard input; Ctrl-D ends it")
  }
  let job = JobID(-1)
  var board = Board(ProgressState(settings, options))
  board.add(job, options.input.identity(.stream))
  let emit: Emit = { line in
    guard let event = board.route(line, from: job) else { return }
    if let doubt = board.state.doubt(about: event) { warnOnce(doubt) }
    if let objection = board.apply(Update(event, at: 0), from: job) { warnOnce(objection) }
    afterUpdate(board)
  }
  for event in options.flagsBeyondFirstState { emit(event) }
  var decoder = options.input.makeDecoder(
    pattern: options.input.pattern(from: settings), reportsOtherLines: reportsOtherLines)
  decoder.obey = { _ in afterUpdate(board) }
  let source = StreamSource(.standardInput, decoder: decoder, emit: emit)
  var turn = Turn()
  repeat {
    turn.run([source])
    let wantsMore = afterRead()
    if !wantsMore { return Screen(board) }
  } while !source.hasEnded
  if settings.logLines == 0, let hint = source.hint { warn(hint) }
  return Screen(board)
}
