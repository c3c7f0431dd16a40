import System

/// What a command line tells of the files that it uses, whichever tool it is for.
package struct CommandWords {
  /// Of a longer list, the start and the end are kept, where sources and targets usually stand.
  private static let mostPaths = 256
  private static var separators: String { " \t\n=<>|&;()'\"`," }

  /// Each whole argument, and each piece of one, that may be a path.
  package private(set) var paths: [String] = []
  private var programs: [String] = []

  package init(_ arguments: [String]) {
    let kept =
      arguments.count > Self.mostPaths
      ? Array(arguments.prefix(Self.mostPaths / 2) + arguments.suffix(Self.mostPaths / 2))
      : arguments
    for (index, argument) in kept.enumerated() {
      let pieces = Self.pieces(of: argument)
      programs += pieces.map(Path.name(of:))
      guard index > 0 else { continue }
      for word in [argument, argument.cut(at: "=")?.after ?? ""] + pieces
      where paths.count < 2 * Self.mostPaths && !word.isEmpty {
        // A short option may have its path attached, as in -C/mnt.
        let path = word.starts(withText: "-") ? word.cut(at: "/").map { "/" + $0.after } : word
        if let path, !paths.contains(path) { paths.append(path) }
      }
    }
  }

  static func pieces(of argument: String) -> [String] { argument.fields(separatedBy: separators) }

  /// The paths in the text of a shell script. `variable` gives the value of one that the script has
  /// been given.
  package static func paths(inScript text: String, variable: (String) -> String?) -> [String] {
    var paths: [String] = []
    for line in text.fields(separatedBy: "\n") where !line.starts(withText: "#") {
      for word in line.replacingText("\"", with: "").fields(separatedBy: separators)
      where paths.count < mostPaths {
        var path = word
        if let rest = word.removing(prefix: "$") {
          let (name, tail) = rest.cut(at: "/").map { ($0.before, "/" + $0.after) } ?? (rest, "")
          path = variable(name.fields(separatedBy: "{}").joined()).map { $0 + tail } ?? ""
        }
        if path.contains(text: "/") && !paths.contains(path) { paths.append(path) }
      }
    }
    return paths
  }

  package var namesUnpacker: Bool {
    let parts = ["xz", "zstd", "zcat", "gzip", "gunzip", "pigz"]
    return programs.contains { name in
      name == "tar" || name == "bsdtar"
        || (!name.contains(text: ".") && parts.contains { name.contains(text: $0) })
    }
  }

  /// Whether a packed file is written as it is.
  package var onlyCopies: Bool {
    let copiers = ["cp", "dd", "cat", "pv", "rsync", "install", "mv"]
    return !namesUnpacker && programs.contains(where: copiers.contains)
  }
}
