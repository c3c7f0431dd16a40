import Model
import System

/// Guesses from a shell script's text which files it reads in, and which images it uses. Nothing is run.
struct ScriptFiles {
  /// Each of these names is looked for in each of these folders.
  private static let mostGuesses = (names: 256, folders: 16)
  private static let mostIncluded = 16

  /// The files that the script may read in with `.` or `source`, directly or through another such file.
  private(set) var included: [String] = []
  /// The lines of the script and of those files, with the variables that are known put in.
  private var lines: [String] = []
  private let ownFolder: String?

  init(_ script: Script, arguments: [String], _ mounts: MountTable) {
    ownFolder = script.path.map(Path.folder(of:))
    var variables = ShellVariables(ownFolder: ownFolder ?? ".", arguments: arguments)
    var texts: [String] = []
    var unread = [script.text]
    while !unread.isEmpty {
      texts.append(unread.removeFirst())
      let lines = variables.expand(texts[texts.count - 1])
      for path in ScriptFiles.arguments(of: [".", "source"], in: lines).flatMap(places(of:)) {
        // The system's own release changes with the update.
        guard included.count < ScriptFiles.mostIncluded, !included.contains(path),
          Path.name(of: path) != "os-release", let file = mounts.openFile(path)
        else { continue }
        included.append(path)
        // So do the files that its libraries read in.
        let isLibrary = ["/lib/", "/usr/lib/", "/usr/share/"].contains(
          where: path.starts(withText:))
        if !isLibrary { unread.append(Script.start(of: file)) }
      }
    }
    // A function may stand above the variables that it uses, so all is read again now that they are known.
    lines = texts.flatMap { variables.expand($0) }
  }

  /// The paths and patterns that the script may mean by its words. It may take an image from its own folder,
  /// or from one that it changes to.
  var guessed: [String] {
    let names = lines.flatMap(CommandWords.pieces(of:))
      .filter { Fingerprints.isImage($0) || Fingerprints.isKernel($0) }
      .distinct(atMost: ScriptFiles.mostGuesses.names)
    let relative = names.filter { !$0.starts(withText: "/") }
    let inOthers = ScriptFiles.arguments(of: ["cd", "pushd"], in: lines)
      .distinct(atMost: ScriptFiles.mostGuesses.folders)
      .flatMap { folder in relative.map { folder + "/" + $0 } }
    return names.flatMap(places(of:)) + inOthers
  }

  /// In `$UNKNOWN/images/os.img`, all but the first part may be below the script's folder.
  private func places(of word: String) -> [String] {
    guard let ownFolder else { return [word] }
    let tails = [Path.name(of: word), word.cut(at: "/")?.after ?? word]
    return [word] + tails.map { ownFolder + "/" + $0 }
  }

  /// The arguments of each command that has one of these names.
  private static func arguments(of commands: [String], in lines: [String]) -> [String] {
    lines.flatMap { $0.fields(separatedBy: ";&|") }.flatMap { command -> [String] in
      let words = command.fields(separatedBy: " \t'(){}").drop(
        while: ["then", "else", "do", "if"].contains)
      return words.first.map(commands.contains) == true ? Array(words.dropFirst()) : []
    }
  }
}
