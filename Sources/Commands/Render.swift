import Graphics
import Input
import Model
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
  readStandardInput(options, reportsOtherLines: settings.logLines > 0) { event in
    if let objection = state.apply(event) { warnOnce(objection) }
  }
  let image = ImageFile(path: state.imagePath, from: Senders())
  if let problem = image.problem {
    warn(problem)
    return ExitStatus.usage
  }
  checked.assets.usePicture(image.file, name: state.imagePath)
  let timeline = Timeline(settings: settings, start: 0)
  timeline.update(to: state, at: 0)

  let picture = try Offscreen(size: options.pictureSize, settings: settings, assets: checked.assets)
  picture.paint(
    options.time.map { timeline.moment(at: $0) } ?? timeline.restingMoment, of: timeline)
  guard checked.report() else { return ExitStatus.usage }
  try write(picture.pixels.png(), to: options.picturePath ?? "-")
  return state.status == .failed ? ExitStatus.failed : 0
}
