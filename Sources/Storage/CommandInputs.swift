import CSystem
import Model
import System

/// What a command is given to work on. By this, `--resume` tells a new job from an unfinished one.
///
/// The two halves of one job may have other commands, as `update.sh before` and `update.sh after` do. So a
/// word that the script itself mentions is taken for one of its modes, and another script for another half.
package struct CommandInputs {
  /// The endings of the files in which updates come.
  private static var imageEndings: [String] {
    "img iso wic bin hex swu raucb mender squashfs ubi tar tgz zip deb ipk rpm gz bz2 xz zst lz4 7z"
      .fields(separatedBy: " ")
  }
  /// An image is known by its start, and by the usual start of its first partition.
  private static let samples: (offsets: [Int64], size: Int) = ([0, 1 << 20], 32 << 10)
  /// Any further arguments count as one, and any further images by their names alone.
  private static let most = (arguments: 32, images: 16)
  private static var punctuation: String { " \t\r\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~" }

  private let arguments: [String]
  private let mounts = MountTable.read()
  private let script: Script?
  private let timeOfLastJob: Range<Seconds>?

  /// An image that has changed within `timeOfLastJob` is that job's own work.
  package init(_ arguments: [String], timeOfLastJob: Range<Seconds>?) {
    self.arguments = arguments
    self.timeOfLastJob = timeOfLastJob
    script = Script.search(in: arguments, mounts)
  }

  package var edition: Edition {
    var words = inputs
    let further = words.dropFirst(CommandInputs.most.arguments)
    if !further.isEmpty { words = words.dropLast(further.count) + [further.joined(separator: " ")] }
    var edition = Edition(words: words)
    // Each release may bring a script of the same name in its own folder.
    if let path = script?.path {
      let folder = Array(Path.folder(of: path).utf8)
      edition = edition.joined(with: Edition(name: Path.name(of: path), content: folder))
    }
    let named = CommandWords(arguments).paths + (script?.paths ?? [])
    let images = named.filter(CommandInputs.isImage).compactMap(edition(ofImage:))
    return images.prefix(CommandInputs.most.images).reduce(edition) { $0.joined(with: $1) }
  }

  /// The arguments that count, and a version in the name of the program.
  private var inputs: [String] {
    let program = script?.index ?? 0
    let mentioned = script?.code.fields(separatedBy: CommandInputs.punctuation)
    return arguments.enumerated().flatMap { index, argument -> [String] in
      let assigned = argument.cut(at: "=").flatMap {
        $0.before.contains(text: "/") ? nil : $0.after
      }
      // What comes before a script is for a program such as `env` or `timeout`.
      if index < program { return assigned.map { [$0] } ?? [] }
      if index == program, let script, script.path == nil {
        return CommandWords.pieces(of: argument).filter(CommandInputs.isImage)
      }
      if index == program { return argument.fields(separatedBy: "/").filter(Edition.namesVersion) }
      let value = assigned ?? argument
      if value.starts(withText: "-") && !value.contains(text: ".") { return [] }
      let isName = value.contains(text: ".") || value.contains(text: "/")
      // Other programs take texts and commands, and there is no telling which.
      guard let mentioned else {
        return isName && (!value.contains(text: " ") || isFile(value)) ? [value] : []
      }
      let isMode = value.fields(separatedBy: CommandInputs.punctuation).allSatisfy(
        mentioned.contains)
      return isName || !isMode ? [value] : []
    }
  }

  private static func isImage(_ name: String) -> Bool {
    name.asciiLowercased.fields(separatedBy: ".").dropFirst().last.map(imageEndings.contains)
      == true
  }

  private func isFile(_ word: String) -> Bool { mounts.openFile(word) != nil }

  private func edition(ofImage word: String) -> Edition? {
    guard let file = mounts.openFile(word), let status = file.status,
      timeOfLastJob?.contains(status.changedAt) != true
    else { return nil }
    let content = CommandInputs.samples.offsets.flatMap { offset -> [UInt8] in
      var bytes = [UInt8](roomFor: CommandInputs.samples.size)
      guard case .bytes(let count) = file.read(into: &bytes, at: offset) else { return [] }
      return Array(bytes[..<count])
    }
    // A blank file is still to be written.
    guard content.contains(where: { $0 != 0 }) else { return nil }
    return Edition(name: Path.absolute(word), content: content)
  }
}
