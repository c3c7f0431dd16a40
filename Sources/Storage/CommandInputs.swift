import Model
import System

/// Finds what a command is given to work on. By this, `--resume` tells a new job from an unfinished one.
///
/// The two halves of one job may have other commands, as `update.sh before` and `update.sh after` do. So a
/// word that the script itself mentions is taken for one of its modes, and another script for another half.
package struct CommandInputs {
  package struct Findings {
    package var inputs = JobInputs()
    /// The names of the stamps that a user would know.
    package var names: [String] = []
    var images: [Fingerprints.Image] = []
  }

  /// An argument, as in `--image os.img`, `--image=os.img` or `IMAGE=os.img`.
  private struct Argument {
    let name: String
    let value: String
    /// This is false for a variable, and for an argument of `timeout` or `sudo`, which come before a script.
    let isForProgram: Bool
  }

  private enum Meaning {
    /// An image or a version. It tells jobs apart whichever scripts they run.
    case release
    /// Anything else that the program works on. It counts only between two runs of that program.
    case subject
    /// A switch, a mode or a text.
    case none
  }

  private static let mostNamedParts = 24

  private let words: [String]
  private let title: String
  private let mounts = MountTable.read()
  private let script: Script?
  /// The words that the script mentions.
  private let knownWords: [String]

  package init(_ command: [String], title: String) {
    self.title = title
    let script = Script.search(in: command, mounts)
    // `sh -c './job 2.4'` is the same as `./job 2.4`.
    if let inner = script?.loneCommand, let innerScript = Script.search(in: inner, mounts) {
      words = inner
      self.script = innerScript
    } else {
      words = command
      self.script = script
    }
    knownWords = self.script?.knownWords(mounts) ?? []
  }

  package var findings: Findings {
    guard let program = words.dropFirst(script?.index ?? 0).first else { return Findings() }
    let arguments = self.arguments
    let mentioned = script?.pieces.filter(Fingerprints.isImage) ?? []
    var releases = arguments.filter { meaning(of: $0) == .release }.map { $0.value }
    var inputs = JobInputs()
    let parts = self.parts
    inputs.add(name: "command", stamp: parts.flatMap { [$0.name] + $0.stamp })
    // These only tell the user what has changed.
    let named = parts.prefix(CommandInputs.mostNamedParts)
    for part in named { inputs.add(name: part.name, stamp: part.stamp) }
    let name = Path.name(of: program)
    if let script, script.path == nil {
      releases += mentioned
    } else {
      releases += program.fields(separatedBy: "/").filter(Edition.namesVersion)
      let subjects = arguments.filter { meaning(of: $0) == .subject }.map { $0.value }
      inputs.add(words: CommandInputs.asFewWords(subjects), group: name)
      // A script that was given no release has taken its own. An empty content replaces no other.
      inputs.add(name: "is given " + name, content: Array((releases.isEmpty ? "" : "yes").utf8))
      let versions = Script.settings(in: Script.code(in: script?.text ?? "")).filter {
        name, value in
        name == "VERSION"
          || (value.contains(text: "://") && Edition.namesVersion(Path.name(of: value)))
      }
      let own = (mentioned + versions.map { Path.name(of: $0.value) }).joined(separator: " ")
      inputs.add(name: "releases in " + name, content: Array(own.utf8))
    }
    inputs.add(words: CommandInputs.asFewWords(releases), group: "")
    // Each release may bring a script of the same name in its own folder.
    if let path = script?.path {
      inputs.add(name: "folder of " + name, content: Array(Path.folder(of: path).utf8))
    }
    let files = script.map {
      ScriptFiles($0, arguments: Array(words.dropFirst($0.index + 1)), mounts)
    }
    let given = arguments.filter { $0.isForProgram }.map { $0.value }
    let images = Fingerprints(mounts: mounts).add(
      given: given + (files?.included ?? []),
      mentioned: (releases + mentioned).map { $0.removing(prefix: "file://") ?? $0 }
        + (files?.guessed ?? []), to: &inputs)
    return Findings(
      inputs: inputs, names: named.map { $0.name } + images.map { $0.name }, images: images)
  }

  /// All that must stay the same for a finished row to count as this command's own. `sh job` is `./job`.
  private var parts: [(name: String, stamp: [String])] {
    let given = words.indices.compactMap { index -> String? in
      if index + 1 == script?.index && Script.isInterpreter(words[index]) { return nil }
      return (index == script?.index ? script?.path : nil) ?? CommandInputs.tidy(words[index])
    }
    var parts = [
      (name: "the title", stamp: [title]), (name: "the script", stamp: [script?.stamp ?? ""]),
      (name: "the arguments", stamp: given),
    ]
    for name in knownWords {
      guard let value = environment(name), !CommandInputs.changesByItself(name),
        !parts.contains(where: { $0.name == "$" + name })
      else { continue }
      parts.append((name: "$" + name, stamp: [value]))
    }
    return parts
  }

  /// Whether a variable is a credential, or comes from the login or the service manager.
  private static func changesByItself(_ name: String) -> Bool {
    let parts = "TOKEN SECRET PASSWORD KEY VITRINE XDG SSH SUDO SYSTEMD LC"
    let names = """
      _ PATH HOME USER LOGNAME SHELL SHLVL PWD OLDPWD TERM LANG TMPDIR HOSTNAME DISPLAY
      INVOCATION_ID JOURNAL_STREAM NOTIFY_SOCKET
      """
    return names.fields(separatedBy: " \n").contains(name)
      || name.fields(separatedBy: "_").contains(where: parts.fields(separatedBy: " ").contains)
  }

  private var arguments: [Argument] {
    let program = script?.index ?? 0
    let given = words.indices.filter { $0 != program && $0 > 0 }.map { index in
      if let (name, value) = words[index].cut(at: "="), !name.contains(text: "/") {
        return Argument(name: name, value: value, isForProgram: index > program)
      }
      let name = words[index - 1].starts(withText: "-") ? words[index - 1] : ""
      return Argument(name: name, value: words[index], isForProgram: index > program)
    }
    return given + variables
  }

  /// Of the inherited variables, one such as KERNEL_VERSION changes with the update itself.
  private var variables: [Argument] {
    knownWords.compactMap { name -> Argument? in
      guard let value = environment(name), name == "VERSION" || Fingerprints.isImage(value) else {
        return nil
      }
      return Argument(name: name, value: value, isForProgram: false)
    }
  }

  private func meaning(of argument: Argument) -> Meaning {
    let value = argument.value
    if Fingerprints.isImage(value) { return .release }
    if value.starts(withText: "-") { return .none }
    let name = argument.name.asciiLowercased
    if ["version", "release"].contains(where: { name.removing(suffix: $0) != nil }) {
      return .release
    }
    guard argument.isForProgram else { return .none }
    let isName =
      value.contains(text: ".") || value.contains(text: "/") || Edition.namesVersion(value)
    // A program that is no script may take texts and commands, and there is no telling which.
    guard script != nil else { return isName && !value.contains(text: " ") ? .subject : .none }
    let isMode = Script.words(in: value).allSatisfy(knownWords.contains)
    return isName || Int(value) ?? 0 > 9 || !isMode ? .subject : .none
  }

  /// A unit file may give the whole path of what was typed as `os.img` or `./os.img`.
  private static func tidy(_ word: String) -> String {
    let isPath = word.contains(text: "/") || Fingerprints.isImage(word)
    return isPath && !word.contains(text: "://") ? Path.tidy(word) : word
  }

  /// The words beyond the number that an `Edition` holds count as one.
  private static func asFewWords(_ words: [String]) -> [String] {
    let all = words.map(tidy)
    let further = all.dropFirst(Limits.editionMarks - 1)
    return all.dropLast(further.count) + (further.isEmpty ? [] : [further.joined(separator: " ")])
  }
}
