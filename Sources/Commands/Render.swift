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

  var state = ProgressState(settings, options)
  readStandardInput(options, settings, reportsOtherLines: settings.logLines > 0) { event in
    if let objection = state.apply(event) { warnOnce(objection) }
  }
  let image = ImageFile(path: state.imagePath, from: Senders())
  if let problem = image.problem {
    warn(problem)
    return ExitStatus.usage
  }
  checked.assets.usePicture(image.file, name: state.imagePath)
  let timeline = Timeline(settings: settings, start: 0)
  timeline.update(to: state.forScreen, at: 0)

  let picture = try Offscreen(size: options.pictureSize, settings: settings, assets: checked.assets)
  let moment = options.time.map { timeline.moment(at: $0) } ?? timeline.restingMoment
  picture.paint(moment, of: timeline)
  // Some problems with the assets show only when they are drawn.
  guard checked.reportProblems() else { return ExitStatus.usage }
  try write(picture.pixels.png(), to: options.picturePath ?? standardOutputPath)
  return ExitStatus.after(state)
}
