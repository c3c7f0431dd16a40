import Scene
import Settings
import System

/// The settings and their assets, for the commands in which any problem with them is an error.
final class CheckedSettings {
  let settings: Settings
  private let loader: SettingsLoader
  /// The problems that have not been printed yet.
  private var problems: [String]
  /// The fonts and images. They are lazy because their closure needs `self`.
  private(set) lazy var assets = Assets(settings) { key, problem in
    let origin = self.loader.origin(of: key) ?? key
    self.problems.append("\(origin): \(problem)")
  }

  init(_ options: Options) {
    loader = options.look.loadSettings()
    settings = loader.settings
    problems = loader.problems
  }

  var doubts: [String] { loader.doubts }

  /// Prints the problems that were found since the last call. Returns true if there were none.
  func reportProblems() -> Bool {
    // Loading the assets may add problems.
    _ = assets
    let isFine = problems.isEmpty
    for problem in problems { warn(problem) }
    problems = []
    return isFine
  }
}
