import Formats
import Model
import System

/// What a job is called, apart from the version numbers in that name, such as 2.4 or v3. By these,
/// `--resume` tells a new update from the one that was left unfinished.
package struct VersionedName: Equatable {
  /// More numbers than this in a row are an address.
  private static let mostParts = 3

  package private(set) var versions: [String] = []
  /// The bytes around the versions.
  private var rest: [UInt8] = []

  package init(title: String) {
    func isNumeric(_ byte: UInt8) -> Bool { byte.isDigit || byte == UInt8(ascii: ".") }
    var bytes = Array(title.utf8)[...]
    while let start = bytes.firstIndex(where: { $0.isDigit }) {
      let before = bytes[..<start]
      let parts = bytes[start...].prefix(while: isNumeric).split(separator: UInt8(ascii: "."))
      let end = parts.last?.endIndex ?? bytes.endIndex
      let followsV =
        before.last?.asCapital == UInt8(ascii: "V") && before.dropLast().last?.isLetter != true
      let isVersion = parts.count <= VersionedName.mostParts && (parts.count > 1 || followsV)
      rest += isVersion ? before : bytes[..<end]
      if isVersion { versions.append(String(decoding: bytes[start..<end], as: UTF8.self)) }
      bytes = bytes[end...]
    }
    rest += bytes
  }

  /// Makes the name of a command. Only its versions count, since the second half of an update may
  /// well be started with other words.
  package init(versions: [String]) { self.versions = versions }

  /// Returns the versions in a command's words. A word with spaces is a script, and is passed over.
  package static func versions(inCommand words: [String]) -> [String] {
    let names = words.filter { !$0.contains(text: " ") }
    return Array(names.flatMap { VersionedName(title: $0).versions }.prefix(Limits.versions))
  }

  /// Returns a warning if this names another version of what `earlier` names, and else nil.
  func change(from earlier: VersionedName) -> String? {
    guard rest == earlier.rest, let new = versions.first(where: { !earlier.versions.contains($0) }),
      let old = earlier.versions.first(where: { !versions.contains($0) })
    else { return nil }
    return "the record's last job is for version \(old), so the job for \(new) starts afresh"
  }
}
