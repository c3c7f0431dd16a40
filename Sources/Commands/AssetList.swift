import Graphics
import Settings
import System

/// The text of `vitrine assets`: the files that an initramfs needs, one to a line.
func assetList(_ options: Options) -> String {
  let loader = options.look.loadSettings()
  for problem in loader.problems { warn(problem) }
  var listed: [String] = []
  for path in loader.files + loader.settings.assetPaths.flatMap(Asset.files(at:))
  where !path.isEmpty {
    let absolutePath = Path.absolute(path)
    if listed.contains(absolutePath) { continue }
    if Path.exists(path) {
      listed.append(absolutePath)
    } else {
      warn("\(path) is missing")
    }
  }
  return listed.map { $0 + "\n" }.joined()
}
