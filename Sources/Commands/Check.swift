import Scene
import System

/// Runs `vitrine check`, which reports every problem with the settings, images and fonts. It
/// also warns of what would look wrong, which does not change the exit status.
func check(_ options: Options) throws(Failure) -> Int32 {
  guard options.operands.count <= 1 else { throw Failure("check takes one file") }
  // A file may be named with `--config` or as the operand. Nil stands for the default file.
  var files: [String?] = []
  if let file = options.look.configFile { files.append(file) }
  if let file = options.operands.first { files.append(file) }
  if files.isEmpty { files.append(nil) }

  var areAllFine = true
  for file in files {
    var options = options
    options.look.configFile = file
    let checked = CheckedSettings(options)
    checked.assets.verify()
    let isFine = checked.reportProblems()
    if !isFine { areAllFine = false }
    let doubts =
      checked.doubts
      + Review(checked.settings, checked.assets, size: options.output.pictureSize).doubts
    for doubt in doubts { warn("warning: " + doubt) }
  }
  guard areAllFine else { return ExitStatus.usage }
  let verdict = hasWarned ? "can be used, but see the warnings" : "are fine"
  try output("The settings, images and fonts \(verdict).\n")
  return ExitStatus.success
}
