import Client
import Graphics
import System
import Wire

/// A slow board may need this much longer than `--timeout` to draw a large picture.
private let timeToDraw: Seconds = 30

/// Runs `vitrine screenshot`. The listener draws the picture, and this process writes the file.
func screenshot(_ options: Options) -> Int32 {
  do {
    try write(fetchPicture(options), to: options.picture.path ?? standardOutputPath)
    return ExitStatus.success
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

private func fetchPicture(_ options: Options) throws(Failure) -> [UInt8] {
  var connection = try connect(to: options.place)
  connection.ask(
    .screenshot(width: options.output.size?.width ?? 0, height: options.output.size?.height ?? 0))
  let deadline = monotonicTime() + options.place.timeout + timeToDraw
  var picture: [UInt8] = []
  while true {
    switch try connection.expectResponse(by: deadline) {
    case .picture(let piece):
      guard !piece.isEmpty else { return picture }
      picture += piece
    case .confirmed(let refusals):
      throw Failure(refusals)
    case .status, .evicted, .cue: break
    }
  }
}
