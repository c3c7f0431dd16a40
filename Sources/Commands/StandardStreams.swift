import Formats
import Input
import Model
import System

func write(_ file: [UInt8], to path: String) throws(Failure) {
  try attempt(
    "write \(path)",
    path == "-" ? File.standardOutput.write(all: file) : Path.replace(path, with: file))
}

/// Reads it to its end, or until `afterRead` says to stop.
func readStandardInput(
  _ options: Options, reportsOtherLines: Bool = false, afterRead: () -> Bool = { true },
  emit: @escaping Emit
) {
  if File.standardInput.isTerminal {
    warn("waiting for progress on standard input; Ctrl-D ends it")
  }
  let decoder = options.makeDecoder(reportsOtherLines: reportsOtherLines)
  let source = StreamSource(.standardInput, decoder: decoder, emit: emit)
  var turn = Turn()
  repeat { turn.run([source]) } while afterRead() && !source.hasEnded
}
