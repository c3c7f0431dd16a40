import Scene
import System

/// Runs `vitrine check`, which reports every problem with the settings, images and fonts.
func check(_ options: Options) throws(Failure) -> Int32 {
  guard options.operands.count <= 1 else { throw Failure("check takes one file") }
  // A file may be named with `--config` or as the operand. Nil stands for the default file.
  var files: [String?] = []
  if let file = options.configFile { files.append(file) }
  if let file = options.operands.first { files.append(file) }
  if files.isEmpty { files.append(nil) }

  var areAllFine = true
  for file in files {
    var options = options
    options.configFile = file
    let checked = CheckedSettings(options)
    checked.assets.verify()
    let isFine = checked.reportProblems()
    if !isFine { areAllFine = false }
  }
  guard areAllFine else { return ExitStatus.usage }
  try output("The settings, images and fonts are fine.\n")
  return ExitStatus.success
}
