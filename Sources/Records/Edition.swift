import Formats
import Model
import System

/// What tells one update from the next: the words of its command and its title that hold a version, a
/// date or a serial number. Each is kept as a checksum, because an argument may be a secret.
package enum Edition {
  /// A single digit, as in `stage2.sh`, more likely names a part of one job, unless it follows a `v`.
  private static func isNumbered(_ word: String) -> Bool {
    let parts = word.asciiLowercased.fields(separatedBy: "-_.=")
    let hasShortVersion = parts.contains {
      $0.removing(prefix: "v").flatMap { Int($0) } != nil
    }
    return hasShortVersion || word.utf8.count { $0.isDigit } > 1
  }

  /// Folders are passed over, since they change with a mount or `mktemp`. So is a word with spaces,
  /// which is a script.
  package static func marks(ofCommand command: [String], title: String) -> [String] {
    let names = command.filter { !$0.contains(text: " ") }.map(Path.name(of:))
    let words = title.fields(separatedBy: " ") + names
    return words.filter(isNumbered).prefix(Limits.editionMarks).map { checksum(of: Array($0.utf8)) }
  }

  /// Whether each job has a mark that the other lacks. The second half of an update may well say
  /// less than the first did, or more.
  static func differ(_ first: [String], _ second: [String]) -> Bool {
    !first.allSatisfy(second.contains) && !second.allSatisfy(first.contains)
  }
}
