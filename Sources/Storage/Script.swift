import CSystem
import Model
import System

/// The script that a command runs, whether by its first line or through an interpreter.
struct Script {
  private static let sizeLimit = 256 << 10
  private static let mostWordsBefore = 8
  private static var shells: [String] { ["sh", "bash", "dash", "ash"] }
  private static var otherInterpreters: [String] { ["python", "python3", "perl"] }

  /// Which of the command's words is the script.
  let index: Int
  /// This is nil for a script that stands in the command itself, as after `sh -c`.
  let path: String?
  let text: String
  /// This is false if `text` is only the start, as of an installer with an archive at its end.
  let isWhole: Bool
  /// What changes whenever the script does.
  let stamp: String
  let isForShell: Bool

  /// Also finds a script in `PATH`, or after a program such as `sudo` or `timeout`.
  static func search(in arguments: [String], _ mounts: MountTable) -> Script? {
    var arguments = arguments
    if let name = arguments.first, !name.contains(text: "/") {
      let paths = (environment("PATH") ?? "").fields(separatedBy: ":").map { $0 + "/" + name }
      arguments[0] = paths.first { mounts.openFile($0) != nil } ?? name
    }
    for index in arguments.indices.prefix(mostWordsBefore) {
      if let script = Script(arguments, programAt: index, mounts) { return script }
    }
    return nil
  }

  init?(_ arguments: [String], programAt program: Int, _ mounts: MountTable) {
    guard let word = arguments.dropFirst(program).first else { return nil }
    let name = Path.name(of: word)
    let isInterpreter = Script.isInterpreter(word)
    guard isInterpreter || word.contains(text: "/") else { return nil }
    let options = isInterpreter ? Script.options(in: arguments[(program + 1)...]) : []
    index = isInterpreter ? program + 1 + options.count : program
    guard index < arguments.count else { return nil }
    if options.contains(where: { Script.hasLetter("c", $0) }) {
      path = nil
      text = arguments[index]
      isWhole = true
      stamp = text
    } else {
      let file = mounts.openFile(arguments[index])
      guard isInterpreter || file.map(Script.namesInterpreter) == true else { return nil }
      path = mounts.resolve(arguments[index], from: Path.absolute("."))
      text = file.map(Script.start) ?? ""
      isWhole = file?.status?.size ?? 0 <= Script.sizeLimit
      stamp = file?.stamp ?? ""
    }
    let interpreter = isInterpreter ? name : text.cut(at: "\n")?.before ?? ""
    isForShell = interpreter.fields(separatedBy: " /").contains(where: Script.shells.contains)
  }

  static func isInterpreter(_ program: String) -> Bool {
    (shells + otherInterpreters).contains(Path.name(of: program))
  }

  /// The words of a script that stands in the command, if they are one plain command.
  var loneCommand: [String]? {
    let isPlain = path == nil && !text.utf8.contains(where: ";&|<>()\n".utf8.contains)
    return isPlain ? text.fields(separatedBy: " \t'\"") : nil
  }

  /// What may be the names of files.
  var pieces: [String] { CommandWords.pieces(of: Script.code(in: text)) }

  /// The words in this script and in those that it names, to which it may pass its arguments on.
  func knownWords(_ mounts: MountTable) -> [String] {
    let others = paths.compactMap { path -> String? in
      guard let file = mounts.openFile(path),
        Script.namesInterpreter(file) || path.removing(suffix: ".sh") != nil
      else { return nil }
      return Script.start(of: file)
    }
    return ([text] + others).flatMap { text in
      // These are the shell's own digits.
      let syntax = ["2>", ">&1", ">&2"] + (0...9).flatMap { ["$\($0)", "${\($0)"] }
      return Script.words(
        in: syntax.reduce(Script.code(in: text)) { $0.replacingText($1, with: " ") })
    }
  }

  static func words(in text: String) -> [String] {
    text.fields(separatedBy: " \t\r\n!\"#$%&'()*+,-/:;<=>?@[\\]^`{|}~").flatMap { word in
      Edition.namesVersion(word) ? [word] : word.fields(separatedBy: ".")
    }
  }

  /// The text without the lines that are comments.
  static func code(in text: String) -> String {
    text.fields(separatedBy: "\n").filter { !$0.starts(withText: "#") }.joined(separator: "\n")
  }

  var paths: [String] { CommandWords.paths(inScript: text, variable: { environment($0) }) }

  /// What a script sets its variables to.
  static func settings(in code: String) -> [(name: String, value: String)] {
    code.fields(separatedBy: " \t\n;").compactMap { word in
      word.cut(at: "=").map { ($0.before, $0.after.fields(separatedBy: "\"'").joined()) }
    }
  }

  static func start(of file: File) -> String {
    let size = Int(min(file.status?.size ?? 0, Int64(sizeLimit)))
    return String(bytes: file.bytes(at: 0, atMost: size).prefix { $0 != 0 })
  }

  /// The options that `words` start with. That of `-o pipefail` has two words.
  private static func options(in words: ArraySlice<String>) -> [String] {
    zip([""] + words, words).prefix { $1.starts(withText: "-") || hasLetter("o", $0) }.map { $1 }
  }

  private static func hasLetter(_ letter: String, _ option: String) -> Bool {
    option.starts(withText: "-") && !option.starts(withText: "--") && option.contains(text: letter)
  }

  private static func namesInterpreter(_ file: File) -> Bool {
    file.bytes(at: 0, atMost: 2) == Array("#!".utf8)
  }
}
