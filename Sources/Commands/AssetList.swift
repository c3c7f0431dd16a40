import Settings
import System

/// `vitrine assets`: the files that an initramfs needs, one a line.
func assetList(_ options: Options) -> String {
  let loader = options.loadSettings()
  for problem in loader.problems { warn(problem) }
  var listed: [String] = []
  for path in loader.files + loader.settings.assetPaths
  where !path.isEmpty && !listed.contains(Path.absolute(path)) {
    if Path.exists(path) { listed.append(Path.absolute(path)) } else { warn("\(path) is missing") }
  }
  return listed.map { $0 + "\n" }.joined()
}
