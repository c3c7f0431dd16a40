import Graphics
import System
import Wire

/// A slow board may need this much longer than `--timeout` to draw a large picture.
private let timeToDraw: Seconds = 30

/// Runs `vitrine screenshot`. The listener draws the picture, and this process writes the file.
func screenshot(_ options: Options) -> Int32 {
  do {
    try write(fetchPicture(options), to: options.picturePath ?? standardOutputPath)
    return ExitStatus.success
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

private func fetchPicture(_ options: Options) throws(Failure) -> [UInt8] {
  var inquiry = try Inquiry(options)
  inquiry.ask(.screenshot(width: options.size?.width ?? 0, height: options.size?.height ?? 0))
  let deadline = monotonicTime() + options.timeout + timeToDraw
  var picture: [UInt8] = []
  while true {
    switch try inquiry.expectResponse(by: deadline) {
    case .picture(let piece):
      guard !piece.isEmpty else { return picture }
      picture += piece
    case .confirmed(let refusals):
      if let refusal = refusals.first { throw Failure(refusal.text) }
    default: break
    }
  }
}
