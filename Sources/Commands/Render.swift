import Graphics
import Input
import ProgressModel
import Renderer
import Scene
import Settings
import System

/// `vitrine render`: one frame, drawn in this process.
func render(_ options: Options) throws(Failure) -> Int32 {
  let checked = CheckedSettings(options)
  guard checked.report() else { return ExitStatus.usage }
  let settings = checked.settings

  var state = ProgressState(settings, options)
  readStandardInput(options, reportsOtherLines: settings.logLines > 0) { state.apply($0) }
  var timeline = Timeline(settings: settings, start: 0)
  timeline.update(to: state, at: 0)

  let picture = try Offscreen(size: options.pictureSize, settings: settings, assets: checked.assets)
  picture.paint(
    options.time.map { timeline.moment(at: $0) } ?? timeline.restingMoment, of: timeline)
  guard checked.report() else { return ExitStatus.usage }
  try write(picture.pixels.png(), to: options.picturePath ?? "-")
  return state.status == .failed ? ExitStatus.failed : 0
}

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
