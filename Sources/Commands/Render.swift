import Graphics
import Input
import Model
import Renderer
import Scene
import Settings
import System

/// Runs `vitrine render`, which reads stdin to its end and draws one frame in this process.
func render(_ options: Options) throws(Failure) -> Int32 {
  let checked = CheckedSettings(options)
  guard checked.reportProblems() else { return ExitStatus.usage }
  let settings = checked.settings

  let screen = readStandardInput(options, settings, reportsOtherLines: settings.logLines > 0)
  let image = ImageFile(path: screen.labels[.image], from: Senders())
  if let problem = image.problem {
    warn(problem)
    return ExitStatus.usage
  }
  checked.assets.usePicture(image.file, name: screen.labels[.image])
  let timeline = Timeline(settings: settings, start: 0)
  timeline.update(to: screen, at: 0)

  let picture = try Offscreen(
    size: options.output.pictureSize, settings: settings, assets: checked.assets)
  let moment = options.picture.time.map { timeline.moment(at: $0) } ?? timeline.restingMoment
  picture.paint(moment, of: timeline)
  // Some problems with the assets show only when they are drawn.
  guard checked.reportProblems() else { return ExitStatus.usage }
  try write(picture.pixels.png(), to: options.picture.path ?? standardOutputPath)
  return ExitStatus.after(screen)
}
