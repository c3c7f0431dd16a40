import Model
import System

/// Guesses from a shell script's text which files it reads in, and which images it uses. Nothing is run.
struct ScriptFiles {
  /// Each of these names is looked for in each of these folders.
  private static let mostGuesses = (names: 256, folders: 16)
  private static let mostIncluded = 16
  private static let deepestInclusion = 3
  /// A larger file is a library, which sets no paths of this job.
  private static let largestRead = 32 << 10

  /// The files that the script may read in with `.` or `source`, directly or through another such file.
  private(set) var included: [String] = []
  /// The script's commands with its variables put in. Their values may be wrong, as after an `if`, so the
  /// commands as they stand are here too.
  private var commands: [String] = []
  private var variables: ShellVariables
  private var readInThisPass: [String] = []
  private let ownFolder: String?
  private let mounts: MountTable

  /// `arguments` are the words after the script.
  init(_ script: Script, arguments: [String], _ mounts: MountTable) {
    self.mounts = mounts
    ownFolder = script.path.map(Path.folder(of:))
    // After `sh -c`, the first is `$0`.
    variables = ShellVariables(arguments: Array(arguments.dropFirst(script.path == nil ? 1 : 0)))
    // A function may stand above the variables that it uses, so all is read twice.
    _ = read(script.text, depth: 0)
    readInThisPass = []
    commands = read(script.text, depth: 0)
  }

  /// Returns the commands of this text alone. A helper may name many images that the job never uses.
  private mutating func read(_ text: String, depth: Int) -> [String] {
    let code = Script.code(in: text).replacingText("\"", with: "")
    let lines = code.fields(separatedBy: "\n").map { $0.cut(at: " #")?.before ?? $0 }
    return lines.flatMap(ShellVariables.commands(in:)).flatMap { command -> [String] in
      let spellings = [variables.expand(command), command]
      for word in ScriptFiles.arguments(of: [".", "source"], in: spellings)
      where depth < ScriptFiles.deepestInclusion {
        for path in places(of: word).flatMap(files(matching:)) { include(path, depth: depth + 1) }
      }
      return spellings
    }
  }

  private mutating func include(_ path: String, depth: Int) {
    // The system's own release changes with the update.
    guard readInThisPass.count < ScriptFiles.mostIncluded, !readInThisPass.contains(path),
      !["os-release", "lsb-release"].contains(Path.name(of: path)), let file = mounts.openFile(path)
    else { return }
    readInThisPass.append(path)
    if !included.contains(path) { included.append(path) }
    // So do the files that its libraries read in.
    guard !Fingerprints.isOfSystem(path) && file.status?.size ?? 0 <= ScriptFiles.largestRead else {
      return
    }
    _ = read(Script.start(of: file), depth: depth)
  }

  private func files(matching word: String) -> [String] {
    let name = Path.name(of: word)
    let folder = Path.folder(of: word)
    guard name.contains(text: "*") else { return [word] }
    // A name of which nothing is known could be any file.
    guard !name.fields(separatedBy: "*").isEmpty || folder.removing(suffix: ".d") != nil else {
      return []
    }
    return mounts.names(in: folder, matching: name).map { folder + "/" + $0 }
  }

  /// The paths and patterns that the script may mean by its words. It may take an image from its own folder,
  /// or from one that it changes to or searches.
  var guessed: [String] {
    let names = commands.flatMap(CommandWords.pieces(of:))
      .filter { Fingerprints.isImage($0) || Fingerprints.isKernel($0) }
      .map(ShellVariables.widened).distinct(atMost: ScriptFiles.mostGuesses.names)
    let relative = names.filter { !$0.starts(withText: "/") }
    // A `find` that asks for a file's age looks for old backups.
    let searches = commands.filter { !$0.contains(text: "-mtime") && !$0.contains(text: "-delete") }
    let inOthers = ScriptFiles.arguments(of: ["cd", "pushd", "find"], in: searches)
      .filter { !$0.starts(withText: "-") }.distinct(atMost: ScriptFiles.mostGuesses.folders)
      .flatMap { folder in relative.map { spellOut(folder) + "/" + $0 } }
    return (names.flatMap(places(of:)) + inOthers).filter { path in
      !Fingerprints.isAmongLogs(path)
        && !(ShellVariables.isVague(path) && Fingerprints.isOfSystem(path))
    }
  }

  /// In `$UNKNOWN/images/os.img`, all but the first part may be below the script's folder.
  private func places(of word: String) -> [String] {
    guard let ownFolder else { return [spellOut(word)] }
    let tails = [Path.name(of: word), word.cut(at: "/")?.after ?? word]
    return [spellOut(word)]
      + tails.filter { !$0.starts(withText: ShellVariables.unknown + ".") }.map {
        ownFolder + "/" + $0
      }
  }

  private func spellOut(_ word: String) -> String {
    word.replacingText(ShellVariables.ownFolder, with: ownFolder ?? ".")
  }

  /// The arguments of each command that has one of these names.
  private static func arguments(of commands: [String], in lines: [String]) -> [String] {
    lines.flatMap { $0.fields(separatedBy: ";&|") }.flatMap { command -> [String] in
      let words = command.fields(separatedBy: " \t'()").drop(
        while: ["then", "else", "do", "if", "{"].contains)
      return words.first.map(commands.contains) == true ? Array(words.dropFirst()) : []
    }
  }
}
