import Scene
import Settings
import System

/// Settings and assets, for the commands in which a problem is an error.
final class CheckedSettings {
  let settings: Settings
  private let loader: SettingsLoader
  private var problems: [String]
  private(set) lazy var assets = Assets(settings) { key, problem in
    self.problems.append("\(self.loader.origin(of: key) ?? key): \(problem)")
  }

  init(_ options: Options) {
    loader = options.loadSettings()
    settings = loader.settings
    problems = loader.problems
  }

  /// Prints the problems found since the last call. True if there were none.
  func report() -> Bool {
    _ = assets
    defer { problems = [] }
    for problem in problems { warn(problem) }
    return problems.isEmpty
  }
}

/// `vitrine check`.
func check(_ options: Options) throws(Failure) -> Int32 {
  guard options.operands.count <= 1 else { throw Failure("check takes one file") }
  let named = [options.configFile].compactMap { $0 } + options.operands
  var isFine = true
  for file in named.isEmpty ? [nil] : named.map(Optional.some) {
    var options = options
    options.configFile = file
    let checked = CheckedSettings(options)
    checked.assets.verify()
    isFine = checked.report() && isFine
  }
  guard isFine else { return ExitStatus.usage }
  try output("The settings, images and fonts are fine.\n")
  return 0
}
